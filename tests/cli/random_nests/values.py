"""Arithmetic that depends on the order of its operands' updates, and yet stays in range.

Reals get weights that sum to about 1. Integers are cut down before they can overflow. Reals that
may be reassociated are only added and multiplied, and stay whole and positive, so that any order
gives the same bits."""

from .style import REALS

FUNCTIONS = ["fabs@({})", "sqrt@(fabs@({}))", "sin@({})", "tanh@({})", "fmax@({}, -0.25@)"]


def is_real(kernel):
    return kernel.style.element in REALS


def is_rounded(kernel):
    return is_real(kernel) and not kernel.style.reassociate


def suffix(kernel):
    return "f" if kernel.style.element == "float" else ""


def weight(kernel, size=1.0):
    if not is_rounded(kernel):
        return str(kernel.rng.randint(1, 3))
    # A double among floats widens the arithmetic, which the new loops must do too.
    ending = suffix(kernel) if kernel.chance(0.9) else ""
    return f"{size * kernel.rng.uniform(0.9, 1.0):.4f}{ending}"


def blend(kernel, *operands):
    share = 1 / len(operands)
    if not is_real(kernel):
        terms = " + ".join(f"{weight(kernel)} * {each}" for each in operands)
        return f"({terms} + 1) {kernel.rng.choice(['% 251', '& 255'])}"
    if kernel.chance(0.4):
        return f"{weight(kernel, share)} * ({' + '.join(operands)})"
    operands = list(operands)
    if is_rounded(kernel) and kernel.chance(0.12):
        function = kernel.rng.choice(FUNCTIONS).replace("@", suffix(kernel))
        operands[-1] = function.format(operands[-1])
    return " + ".join(f"{weight(kernel, share)} * {each}" for each in operands)


def product(kernel, *operands):
    """A term for a long sum."""
    if not is_real(kernel):
        return " * ".join(f"({each} & 7)" for each in operands[:2]) + "".join(
            f" + ({each} & 1)" for each in operands[2:]
        )
    scale = [weight(kernel, 0.1)] if kernel.chance(0.3) else []
    return " * ".join([*scale, *operands])


def quotient(kernel, dividend, divisor):
    if is_real(kernel):
        return f"{dividend} / (2 + {divisor} * {divisor})"
    return f"{dividend} / (1 + ({divisor} & 3))"


def bounded(kernel, operand):
    """A term that may be added to its own operand many times over."""
    return f"{weight(kernel, 0.002)} * {operand}" if is_real(kernel) else f"{operand} & 15"


def accumulate(kernel, target, term):
    if is_rounded(kernel) and kernel.chance(0.1):
        kernel.assign(target, f"{weight(kernel)} * {target} + {term}")
    elif kernel.chance(0.2):
        kernel.assign(target, f"{target} + ({term})")
    else:
        kernel.assign(target, term, "-=" if is_rounded(kernel) and kernel.chance(0.3) else "+=")


def sum_type(kernel):
    if kernel.sum_type:
        return kernel.sum_type
    if not is_real(kernel):
        return "int"
    return "double" if kernel.chance(0.2) else kernel.style.element


def is_large(kernel, operand):
    """A condition on data that holds about half of the time."""
    if is_real(kernel):
        return f"{operand} > {0 if is_rounded(kernel) else 1}"
    return f"{operand} % 2 == 0"
