"""The C files of a kernel: its own, and one that lets driver.c call it."""

from .affine import mentions
from .kernel import INDENT


def pitches(kernel):
    return list(dict.fromkeys(array.pitch for array in kernel.arrays if array.pitch))


def integers(kernel):
    """The sizes and pitches, in the order in which a run lists them."""
    return [*kernel.sizes, *pitches(kernel)]


def inputs(kernel):
    """The function's arguments and the fields of its structure, as {declaration: value}."""
    arguments, fields = {}, {}
    for place, name in enumerate(integers(kernel)):
        if not name.isupper():
            home = fields if name.startswith("g->") else arguments
            home[f"{kernel.style.counter} {name.removeprefix('g->')}"] = f"integers[{place}]"
    for place, array in enumerate(kernel.arrays):
        if array.form != "static":
            home = fields if array.pointer.startswith("g->") else arguments
            home[array.declaration()] = f"arrays[{place}]"
    if fields:
        arguments["struct grid *g"] = f"&(struct grid){{{', '.join(fields.values())}}}"
    if kernel.results:
        arguments["long long *seen"] = "seen + 1"
    return arguments, fields


def file_scope(kernel, macros):
    lines = [f"#include <{name}.h>" for name in ("math", "stddef", "stdint")]
    lines += [f"#ifndef {name}\n#define {name} {value}\n#endif" for name, value in macros.items()]
    elements = sorted({array.element for array in kernel.arrays if array.form == "members"})
    lines += [f"struct {element}_pair {{ {element} x, y; }};" for element in elements]
    if fields := inputs(kernel)[1]:
        lines.append(f"struct grid {{ {'; '.join(fields)}; }};")
    lines += [array.declaration() for array in kernel.arrays if array.form == "static"]
    return [*lines, *kernel.definitions.values()]


def kernel_file(kernel, macros):
    body = [*kernel.variables.values(), *kernel.blocks[0].lines]
    body += [f"seen[{place}] = (long long){each};" for place, each in enumerate(kernel.results)]
    if kernel.returned:
        body.append(f"return (double){' + '.join(kernel.returned)};")
    text = "\n".join([*body, *kernel.definitions.values()])
    names = integers(kernel) + [array.pointer for array in kernel.arrays]
    body[:0] = [f"(void){name};" for name in names if not mentions(text, name)]
    arguments = ", ".join(inputs(kernel)[0]) or "void"
    head = f"{'double' if kernel.returned else 'void'} kernel({arguments}) {{"
    lines = [*file_scope(kernel, macros), "", head, *(INDENT + line for line in body), "}"]
    return "\n".join(lines) + "\n"


def caller_file(kernel):
    """It is compiled once for each version, with SOURCE, ENTRY and `kernel` defined."""
    statics = [(at, array.name) for at, array in enumerate(kernel.arrays) if array.form == "static"]
    call = f"entry({', '.join(inputs(kernel)[0].values())});"
    body = [
        "(void)integers, (void)arrays, (void)seen;",
        "__typeof__(kernel) *volatile entry = kernel;",
        *(f"__builtin_memcpy({name}, arrays[{at}], sizeof {name});" for at, name in statics),
        f"const double result = {call}" if kernel.returned else call,
        *(["__builtin_memcpy(seen, &result, sizeof result);"] if kernel.returned else []),
        *(f"__builtin_memcpy(arrays[{at}], {name}, sizeof {name});" for at, name in statics),
    ]
    lines = [
        *(['#pragma GCC diagnostic ignored "-Wunknown-pragmas"'] if kernel.style.pragmas else []),
        "extern int fallbacks;",
        "#include SOURCE",
        "void ENTRY(const long long *integers, void **arrays, long long *seen) {",
        *(INDENT + line for line in body),
        "}",
    ]
    return "\n".join(lines) + "\n"
