"""Times the whole diagnosis of a large log, against adding up its bill.

The log is an invented company's week, repeated for as many weeks as it takes.
"""

import argparse
import time

import numpy as np

from cacheworth.logs.ledger.figures import WEEK, Pricing
from tests.benchmarks.timing import print_table
from tests.logs.ledger import company


def large_log(records, ids):
    week = company.columns_of(company.company(1))
    copies, places = np.divmod(np.arange(records), len(week["time"]))
    columns = {name: column[places] for name, column in week.items()}
    columns["time"] += copies * WEEK
    columns["conversation"] += copies * (week["conversation"].max() + 1)
    return company.log_of(columns | ({} if ids else {"conversation": -1}))


def seconds(question, *arguments):
    start = time.process_time()
    question(*arguments)
    return time.process_time() - start


def measure(records, ids):
    log, pricing = large_log(records, ids), Pricing()
    bill = seconds(log.summary, pricing)
    diagnosis = seconds(log.diagnosis, pricing) + seconds(log.replay, pricing)
    again = seconds(lambda: log.diagnosis(pricing, by="model"))
    figures = bill, diagnosis, diagnosis * 1e6 / records, again
    return [f"{records:,}", "yes" if ids else "no", *(f"{figure:.2f}" for figure in figures)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--largest", type=int, default=1_000_000, help="the most records in a log")
    largest = parser.parse_args().largest
    sizes = sorted({min(largest, 1_000_000), largest})
    print_table(
        "Diagnosis, in seconds of processor time",
        ["Records", "Conversation ids", "Bill", "Diagnosis and replay", "A million", "Regrouping"],
        [measure(records, ids) for records in sizes for ids in (True, False)],
    )


if __name__ == "__main__":
    main()
