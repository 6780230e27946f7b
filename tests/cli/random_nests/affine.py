"""Sums of multiples of C expressions: the subscripts and bounds of a nest."""

import re


class Affine:
    def __init__(self, terms=(), constant=0):
        self.terms = {name: factor for name, factor in dict(terms).items() if factor}
        self.constant = constant

    def __add__(self, other):
        other = affine(other)
        names = self.terms | other.terms
        terms = {name: self.factor(name) + other.factor(name) for name in names}
        return Affine(terms, self.constant + other.constant)

    def __mul__(self, factor):
        terms = {name: own * factor for name, own in self.terms.items()}
        return Affine(terms, self.constant * factor)

    def __sub__(self, other):
        return self + affine(other) * -1

    def __rsub__(self, other):
        return affine(other) - self

    __radd__ = __add__
    __rmul__ = __mul__

    def __str__(self):
        parts = [
            (factor < 0, name if abs(factor) == 1 else f"{abs(factor)} * {name}")
            for name, factor in self.terms.items()
        ]
        if self.constant or not parts:
            parts.append((self.constant < 0, str(abs(self.constant))))
        parts.sort(key=lambda part: part[0])
        text = "".join(f" {'-' if is_negative else '+'} {part}" for is_negative, part in parts)
        return ("-" if parts[0][0] else "") + text[3:]

    def factor(self, name):
        return self.terms.get(name, 0)

    def positive_part(self):
        terms = {name: max(factor, 0) for name, factor in self.terms.items()}
        return Affine(terms, max(self.constant, 0))

    def is_never_negative(self):
        """Given that no term is."""
        return min([self.constant, *self.terms.values()]) >= 0

    def replace(self, name, value):
        return self + (affine(value) - affine(name)) * self.factor(name)

    def at(self, values):
        return self.constant + sum(factor * values[name] for name, factor in self.terms.items())


def affine(value):
    """Text becomes one term, so it must bind as tightly as a product."""
    if isinstance(value, Affine):
        return value
    return Affine({value: 1}) if isinstance(value, str) else Affine(constant=value)


def grouped(value):
    text = str(value)
    return f"({text})" if " " in text else text


def mentions(text, name):
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", str(text)) is not None
