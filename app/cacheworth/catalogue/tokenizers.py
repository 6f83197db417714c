"""Compares how many tokens two models count for the same text, where a maker has said."""

from typing import NamedTuple

from cacheworth.catalogue.rate_files import Reference, Tokenizer, dashed, rate_files
from cacheworth.model.contract import Source


class TokenizerFactor(NamedTuple):
    """Multiply one model's token counts by `factor` to estimate the other's."""

    factor: float
    source: Source


def _tokenizer(model: str | None) -> tuple[Tokenizer, Reference] | None:
    spelling = dashed(model or "")
    matches = [
        (tokenizer, file.sources[tokenizer.source])
        for file in rate_files().values()
        for tokenizer in file.tokenizers
        if tokenizer.models.search(spelling)
    ]
    return matches[-1] if matches else None


def tokenizer_factor(from_model: str | None, to_model: str | None) -> TokenizerFactor | None:
    """Takes two keys, as `Contract.model` has them. None means that no figure is published."""
    old, new = _tokenizer(from_model), _tokenizer(to_model)
    if old is None or new is None or old[0].family != new[0].family:
        return None
    factor = new[0].relative_tokens / old[0].relative_tokens
    return TokenizerFactor(factor, new[1].covering("Tokens for the same text"))
