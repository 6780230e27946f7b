"""Writes src/report/map/coastline_table.c from Natural Earth's land polygons at 1:50 million.

apt-get install libmagics++-data python3-pyshp python3-shapely
python3 scripts/make_coastlines.py /usr/share/magics/50m/ne_50m_land.shp
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import shapefile  # type: ignore
from shapely import geometry  # type: ignore

UNITS = 25  # to a degree; TW_COASTLINE_UNITS
TOLERANCE = 0.06  # degrees
SMALLEST_ISLAND, SMALLEST_LAKE = 0.02, 0.4  # square degrees
LINE = 88
HEAD = """\
/* Made by scripts/make_coastlines.py from Natural Earth (naturalearthdata.com), whose maps are in
 * the public domain. */
#include "report/map/coastlines.h"

/* clang-format off */
const char tw_coastline_table[] =
"""

Point = tuple[float, float]


def coastlines(path: str) -> Iterator[list[Point]]:
    # The polygons are cut along the date line and round the south pole, and cuts are not coasts.
    inside_cuts = geometry.box(-179.99, -89, 179.99, 90)
    for record in shapefile.Reader(path).shapes():
        land = geometry.shape(record)
        for part in getattr(land, "geoms", [land]):
            if part.area < SMALLEST_ISLAND:
                continue
            lakes = [ring for ring in part.interiors if geometry.Polygon(ring).area > SMALLEST_LAKE]
            shores = geometry.MultiLineString([part.exterior, *lakes])
            kept = shores.intersection(inside_cuts).simplify(TOLERANCE)
            yield from (list(line.coords) for line in getattr(kept, "geoms", [kept]))


def encode_number(number: int) -> str:
    bits = ~(number << 1) if number < 0 else number << 1
    text = ""
    while bits >= 32:
        text += chr(ord("?") + 32 + bits % 32)
        bits //= 32
    return text + chr(ord("?") + bits)


def encode_line(points: list[Point]) -> str:
    text, last = "", (0, 0)
    for longitude, latitude in points:
        here = round(longitude * UNITS), round(latitude * UNITS)
        if here != last:
            text += encode_number(here[0] - last[0]) + encode_number(here[1] - last[1])
        last = here
    return text + " "


def main() -> None:
    table = "".join(encode_line(line) for line in coastlines(sys.argv[1]))
    lines = (f"    {json.dumps(table[at : at + LINE])}" for at in range(0, len(table), LINE))
    target = Path(__file__).parents[1] / "src/report/map/coastline_table.c"
    target.write_text(HEAD + "\n".join(lines) + ";\n")


if __name__ == "__main__":
    main()
