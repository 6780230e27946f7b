"""tilewright transport"""

import contextlib
import json
import os
import pty
import resource
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from samples import DATA, needs_data
from winds import EARTH_RADIUS, GRAVITY, HOUR, add_variable, dates, masses, read, write_winds

EVERYTHING = (
    "--tracer a --release -10,45,500 --release 15,50,delay=1.5,duration=3 --half-life 5"
    " --tracer b --init 1e-9 --inflow 3e-9 --hours 6 --every 1"
)
# Far more than any test waits for.
ENDLESS = "--release -10,45,500 --duration 1000 --hours 900000 --every 1"


@pytest.fixture
def transport(tilewright):
    """Runs a line of options on winds that double within 12 hours, and returns the JSON."""
    write_winds("winds.nc", speeds=(15, 30), hours=(0, 12))
    write_winds("steady.nc")

    def run(line, winds="winds.nc", **options):
        return tilewright.json("transport", *winds.split(), *shlex.split(line), **options)

    return run


def assert_balanced(budget, tolerance=1e-12):
    start, end, gained, lost = (budget[f"mass_{key}"] for key in ["start", "end", "in", "out"])
    assert min(gained, lost) >= 0
    assert end == pytest.approx(start + gained - lost, abs=tolerance * (start + gained))


def assert_same_fields(name, other):
    np.testing.assert_equal(read(name), read(other))


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def leftovers():
    return sorted(path.name for path in Path().glob("*partial*"))


@pytest.mark.parametrize(
    ("options", "kind", "tolerance"),
    [
        ("", "f8", 1e-12),
        ("--scheme upwind", "f8", 1e-12),
        ("--scheme leapfrog --filter 0.01", "f8", 1e-12),
        ("--precision single", "f4", 1e-5),
    ],
)
def test_the_plume_follows_its_trajectory(transport, options, kind, tolerance):
    result = transport(f"--release -10,45,500 --amount 3 --hours 10 -o out.nc {options}")
    out = read("out.nc")
    assert out["tracer"].dtype == out["air_mass"].dtype == kind
    assert out["tracer"].shape == (21, 4, 20, 40)
    assert result["cells"] == 4 * 20 * 40
    mass = masses(out)
    assert np.argwhere(mass[0]).tolist() == [[2, 10, 10]]
    totals = mass.sum(axis=(1, 2, 3))
    assert [result["mass_start"], totals[0]] == pytest.approx([3, 3], rel=tolerance)
    assert result["mass_end"] == pytest.approx(totals[-1], rel=tolerance)
    assert_balanced(result, tolerance)
    seconds = out["time"]
    metres = 15 * seconds + 15 / (12 * HOUR) * seconds**2 / 2
    centres = mass.sum(axis=(1, 2)) @ out["lon"] / totals
    assert centres == pytest.approx(-10 + np.degrees(metres / EARTH_RADIUS), abs=0.15)
    assert leftovers() == []


def test_the_output_keeps_coordinates_and_calendar(transport):
    line = "--init 2e-9 --start 2001-02-29T20:00 --hours 4 --every 90min -o 'it'\"'\"'s <b>.nc'"
    result = transport(line)
    out, winds = read("it's <b>.nc"), read("winds.nc")
    assert all(np.array_equal(out[axis], winds[axis]) for axis in ["plev", "lat", "lon"])
    assert dates("it's <b>.nc") == [
        *(f"2001-02-29 {clock}:00" for clock in ["20:00", "21:30", "23:00"]),
        "2001-02-30 00:00:00",
    ]
    assert result["end"] == "2001-02-30 00:00:00"
    assert out["tracer"] == pytest.approx(2e-9, rel=1e-13, abs=0)
    assert result["mass_in"] > 0
    area = (EARTH_RADIUS * np.radians(1)) ** 2 * np.cos(np.radians(out["lat"]))
    assert out["cell_area"][:, 0] == pytest.approx(area, rel=1e-3)
    assert out["air_mass"][0, 2, :, 0] == pytest.approx(area * 200e2 / GRAVITY, rel=1e-3)
    with netCDF4.Dataset("it's <b>.nc") as file:
        assert file["tracer"].dimensions == ("time", "plev", "lat", "lon")
        assert shlex.split(file.history)[3:-1] == shlex.split(line)


def test_a_repeated_meridian_is_counted_once(transport):
    write_winds("round.nc", lon=np.arange(0.0, 361, 15), lat=np.arange(90.0, -91, -15))
    result = transport("--release 0,0,500 --hours 6 --every 6 -o out.nc", "round.nc")
    out = read("out.nc")
    assert np.array_equal(out["tracer"][..., 0], out["tracer"][..., -1])
    assert masses(out).sum(axis=(1, 2, 3)) == pytest.approx([1, result["mass_end"]])
    assert out["cell_area"].sum() == pytest.approx(4 * np.pi * EARTH_RADIUS**2, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "seconds"),
    [
        ("--hours 24", np.arange(25) * HOUR),
        ("--hours 100", [*np.arange(0, 100, 3) * HOUR, 100 * HOUR]),
        ("--hours 1 --every 5", [0, HOUR]),
        ("--hours 0.3 --every 0.1", [0, 360, 720, 1080]),
        ("--hours 1 --dt 140", [*range(0, HOUR, 140), HOUR]),
        ("--steps 7 --dt 100", [0, 700]),
        ("--steps 7 --dt 100 --every 290s", [0, 300, 600, 700]),
    ],
)
def test_frames_run_from_start_to_end(transport, options, seconds):
    result = transport(f"--init 1 {options} -o out.nc", "steady.nc")
    assert read("out.nc")["time"] == pytest.approx(seconds)
    assert result["frames"] == len(seconds)
    assert "--steps" not in options or result["steps"] == 7


def test_tracers_have_their_own_releases_and_decay(transport):
    result = transport(
        "--tracer slow --amount 4 --release -15,45 --release -15,50,700,amount=6,delay=2.5"
        " --tracer fast --half-life 2 --release -15,45"
        " --tracer stack --release -15,40 --duration 4 --delay 1 --amount 8"
        " --hours 6 --every 1 -o out.nc"
    )
    out, hours = read("out.nc"), np.arange(7)
    expected = {
        "slow": 4 + 6 * (hours > 2.5),
        "fast": 0.5 ** (hours / 2),
        "stack": 2 * np.clip(hours - 1, 0, 4),
    }
    for budget, (name, totals) in zip(result["tracers"], expected.items(), strict=True):
        assert budget["name"] == name
        assert masses(out, name).sum(axis=(1, 2, 3)) == pytest.approx(totals)
        assert_balanced(budget)
    assert np.argwhere(out["slow"][0]).tolist() == [[0, 10, 5]]
    assert [result[key] for key in ["mass_start", "released", "decayed"]] == pytest.approx(
        [5, 14, 7 / 8]
    )
    assert_balanced(result)


def test_an_earlier_output_is_an_initial_field(transport):
    transport("--release -10,47,700 --hours 4 --every 2 -o first.nc")
    transport("--init first.nc:tracer --start 2001-02-29T14:00 --hours 2 --every 2 -o second.nc")
    first, second = read("first.nc")["tracer"], read("second.nc")["tracer"]
    assert np.array_equal(second[0], first[1])
    assert second[1] == pytest.approx(first[2], abs=1e-9 * first.max())


def test_mass_under_a_higher_ground_is_lifted(transport):
    first = transport("--init 1 --hours 1 --every 1 -o first.nc", "steady.nc")
    with netCDF4.Dataset(shutil.copy("steady.nc", "hilly.nc"), "a") as file:
        file["u"][..., np.argmax(file["plev"][:]), 2, 3] = np.nan
    second = transport("--init first.nc:tracer --hours 1", "hilly.nc")
    assert second["mass_start"] == pytest.approx(first["mass_start"], rel=1e-12)


def test_a_hole_in_an_initial_field_is_refused(transport):
    with netCDF4.Dataset(shutil.copy("steady.nc", "field.nc"), "a") as file:
        add_variable(file, "q", ["plev", "lat", "lon"], 1)
        file["q"][1, 2, 3] = np.nan
    error = transport("--init field.nc:q --hours 1 -o out.nc", "steady.nc", status=2)["error"]
    assert error.startswith("field.nc: q: ")
    assert leftovers() == []


@pytest.mark.parametrize(("case", "size"), [("sphere", 12), ("pole", 24)])
def test_cases_report_the_errors_of_their_output(transport, case, size):
    result = transport(f"--case {case} --size {size} -o out.nc", "")
    out = read("out.nc")
    start, end = out["tracer"][[0, -1]]
    if case == "sphere":
        error = np.sqrt(np.mean((end - start) ** 2)) / out["time"][-1]
    else:
        area = out["cell_area"]
        error = np.sqrt(np.sum(area * (end - start) ** 2) / np.sum(area * start**2))
    assert result["l2_error"] == pytest.approx(error)
    assert [result["least"], result["most"]] == [end.min(), end.max()]
    assert transport(f"--case {case} --size {size} --steps 2", "")["l2_error"] is None


def test_text_report_and_progress(tilewright, transport):
    screen, terminal = pty.openpty()
    line = f"transport winds.nc {EVERYTHING} -o out.nc --report page.html"
    done = tilewright(*line.split(), stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as stream:
        assert stream.read(65536).endswith(b"\r\x1b[K")
    for words in ["out.partial.nc", "half-life 5 h", "Mass (kg)", "preparing fluxes", "page.html"]:
        assert words in done.stdout
    assert "2001-02-29 18:00" in Path("page.html").read_text()


def test_help_fits_a_terminal_and_its_examples_run(tilewright):
    page = tilewright("transport", "--help").stdout
    assert max(map(len, page.splitlines())) <= 80
    write_winds("gfs.nc", lon=np.arange(250.0, 270))
    for example in page.split("Examples:\n")[1].replace("\\\n", "").splitlines():
        tilewright(*example.split()[1:])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--hours 1", "nothing to carry"),
        ("--init 1", "--hours H or --steps N"),
        ("--init 1 --hours 1 --steps 2", "not both"),
        ("--init 1 --hours 1 --filter 0.1", "is for --scheme leapfrog"),
        ("--init 1 --hours 1 --resume", "needs the -o"),
        ("--init 1 --hours 1 --amount 2", "--amount needs a --release"),
        ("--case pole", "not both"),
        ("--init winds.nc", "FILE:VAR"),
        ("--init -1", "from 0 up"),
        ("--hours 3weeks", "with a unit"),
        ("--release 10", "the form is LON,LAT"),
        ("--release 1,2,3,4", "the form is LON,LAT"),
        ("--release 45,-100", "the longitude comes first"),
        ("--release 0,45,0", "leave it out"),
        ("--release 0,45,amont=1", "did you mean 'amount'?"),
        ("--release 0,45 --amount 1 --release 1,45 --amount 2", "LON,LAT,amount=2"),
        ("--release 0,45 --tracer a", "must come before"),
        ("--tracer a --tracer b", "--tracer a: there is nothing to carry"),
        ("--tracer a --init 1 --tracer a", "two tracers"),
        ("--tracer a/b", "letters, digits"),
        ("--tracer lat --init 1 --hours 1 -o out.nc", "'lat' is taken"),
        ("--init 1 --hours 1 -o ./winds.nc", "an input too"),
        ("--init steady.nc:u --hours 1 --report steady.nc", "an input too"),
        ("--init 1 --hours 1 -o out.nc --report ./out.nc", "would both write"),
        ("--init 1 --hours 1 -o nowhere/out.nc", "cannot write it"),
        ("--init 1 --hours 1 -o /dev/null", "regular file"),
        ("--init 1 --hours 1 --every 1e-9", "frames"),
        ("--init 1 --hours 1 --start noon", "--start"),
        ("--init 1 --hours 13 -o out.nc", "last"),
        ("--release 100,45 --hours 1 -o out.nc", "outside"),
    ],
)
def test_bad_usage(transport, line, words):
    assert words in transport(line, status=2)["error"]
    assert sorted(path.name for path in Path().iterdir()) == ["steady.nc", "winds.nc"]


def test_an_unstable_step_fails_the_job(transport):
    assert transport("--init 1 --hours 12 --dt 40000", status=1)["status"] == "unstable"


@pytest.mark.parametrize("options", ["", "--scheme leapfrog --filter 0.1 --precision single"])
def test_a_run_outlasts_full_disks(transport, options):
    transport(f"{EVERYTHING} {options} -o whole.nc --report whole.html")
    whole, size = read("whole.nc"), Path("whole.nc").stat().st_size
    frame_bytes = 8 + 3 * whole["a"][0].nbytes
    Path("out.nc").write_text("earlier")
    Path("out.nc").chmod(0o640)
    line = f"{EVERYTHING} {options} -o out.nc --report out.html --resume"
    for missing, frames in [(4.5 * frame_bytes, 2), (1, 6)]:
        result = transport(line, status=2, preexec_fn=limit_files_to(int(size - missing)))
        assert "out.partial.nc: cannot write it: File too large" in result["error"]
        assert (result["partial"], result["frames"]) == ("out.partial.nc", frames)
        partial = read("out.partial.nc")
        assert all(np.array_equal(partial[key], whole[key][:frames]) for key in ["a", "air_mass"])
        assert Path("out.nc").read_text() == "earlier"
    result = transport(line)
    assert result["resumed_frames"] == 6
    for budget in result["tracers"]:
        assert_balanced(budget, 1e-5)
    assert_same_fields("out.nc", "whole.nc")
    assert "2001-02-29 13:00" in Path("out.html").read_text()
    assert Path("out.nc").stat().st_mode & 0o777 == 0o640
    assert leftovers() == []


def test_only_the_same_run_resumes(transport):
    line = f"{EVERYTHING} -o out.nc"
    transport(line, status=2, preexec_fn=limit_files_to(300_000))
    partial = Path("out.partial.nc").read_bytes()
    write_winds("other.nc", speeds=(15, 31), hours=(0, 12))
    for options, winds, words in [
        ("", "winds.nc", "Continue it with --resume"),
        ("--resume", "other.nc", "other input files"),
        ("--resume --scheme upwind", "winds.nc", "another scheme"),
        ("--resume --every 2", "winds.nc", "another interval"),
        ("--resume --release 0,45", "winds.nc", "other releases"),
        ("--resume --u v --v u", "winds.nc", "other options"),
    ]:
        assert words in transport(f"{line} {options}", winds, status=2)["error"]
    assert Path("out.partial.nc").read_bytes() == partial
    for name, words in [("out.partial.nc", "last frame"), ("out.partial.state", "damaged")]:
        content = Path(name).read_bytes()
        Path(name).write_bytes(content[: len(content) // 2])
        assert words in transport(f"{line} --resume", status=2)["error"]
        Path(name).write_bytes(content)
    transport(f"{line} --resume", shutil.move("winds.nc", "moved.nc"))


def count_frames(name):
    """From the header of a classic file, which may be growing."""
    with contextlib.suppress(FileNotFoundError), Path(name).open("rb") as file:
        return int.from_bytes(file.read(8)[4:], "big")
    return 0


@contextlib.contextmanager
def endless_run(tilewright):
    """Resumes a run, and gives its process once that has added frames."""
    wanted = count_frames("out.partial.nc") + 3
    line = f"transport steady.nc {ENDLESS} -o out.nc --resume --json"
    with subprocess.Popen(
        [tilewright.path, *line.split()],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while count_frames("out.partial.nc") < wanted:
                assert process.poll() is None
                time.sleep(0.001)
            yield process
        finally:
            process.kill()


def test_a_run_outlasts_signals(tilewright, transport):
    for number in [signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM]:
        with endless_run(tilewright) as process:
            process.send_signal(number)
            printed = process.communicate()[0]
        frames = len(read("out.partial.nc")["time"])
        if number != signal.SIGKILL:
            result = json.loads(printed)
            assert (process.returncode, result["frames"]) == (1, frames)
            assert "out.partial.nc holds" in result["error"]
    transport(f"{ENDLESS} --hours {frames - 1} -o whole.nc", "steady.nc")
    assert_same_fields("out.partial.nc", "whole.nc")


def test_two_runs_do_not_share_an_output(tilewright, transport):
    with endless_run(tilewright) as process:
        process.send_signal(signal.SIGSTOP)
        result = transport(f"{ENDLESS} -o out.nc --resume", "steady.nc", status=2)
    assert "another run is writing it" in result["error"]


def test_netcdf_and_mpi_are_loaded_only_when_needed(tilewright, transport):
    def loaded(line):
        done = tilewright(*line.split(), env=os.environ | {"LD_DEBUG": "files"})
        return [name for name in ["libnetcdf", "libmpi"] if name in done.stderr]

    assert loaded("transport --case pole --size 12") == []
    assert loaded("transport winds.nc --init 1 --steps 1") == ["libnetcdf"]


def test_a_build_without_netcdf_or_mpi_names_the_package(tilewright, transport):
    Path("lib").mkdir()
    for name in ["libtilewright.so.0", "libtilewright_io.so.0"]:
        shutil.copy(tilewright.path.parents[1] / "lib" / name, "lib")
    bare = os.environ | {"LD_LIBRARY_PATH": "lib"}
    assert "libnetcdf-dev" in transport("--init 1 --steps 1", status=2, env=bare)["error"]
    launched = bare | {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "2"}
    assert "libopenmpi-dev" in transport("--case pole", "", status=2, env=launched)["error"]


# Open MPI stays on this machine, runs as root in a container, lets ranks share cores, and leaks.
MPI_ENVIRONMENT = {
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_btl_vader_segment_size": "2097152",
    "ASAN_OPTIONS": "detect_leaks=0",
}


@pytest.mark.skipif(not shutil.which("mpirun"), reason="there is no mpirun")
def test_ranks_fail_together_and_resume_to_the_same_bits(tilewright, transport):
    write_winds("wide.nc", speeds=(15, 30), hours=(0, 12), lon=np.arange(-180.0, 180))
    line = f"{EVERYTHING} --scheme leapfrog --tracer c --init wide.nc:u"

    def launch(ranks, limit):
        words = f"transport wide.nc {line} -o out.nc --report out.html --resume --json".split()
        done = subprocess.run(
            ["mpirun", "-n", str(ranks), "prlimit", f"--fsize={limit}", tilewright.path, *words],
            env=os.environ | MPI_ENVIRONMENT | {"OMP_NUM_THREADS": "1"},
            capture_output=True,
            timeout=100,
        )
        return done.returncode, json.loads(done.stdout)

    alone = transport(f"{line} -o whole.nc", "wide.nc")
    status, result = launch(2, Path("whole.nc").stat().st_size * 3 // 4)
    assert (status, result["frames"]) == (2, 5)
    status, result = launch(3, "unlimited")
    assert (status, result["ranks"], result["resumed_frames"]) == (0, 3, 5)
    assert result["tracers"] == alone["tracers"]
    assert_same_fields("out.nc", "whole.nc")


# The files, the option that they need if any, and the coordinates that the output must keep.
REAL_SETS = [
    ("era5_old_pl", "", "level latitude longitude"),
    ("era5_new_pl", "", "pressure_level latitude longitude"),
    ("ecmwf_global_u ecmwf_global_v", "", "level latitude longitude"),
    ("gfs_pl", "", "isobaric3 lat lon"),
    ("uwnd_mean vwnd_mean", "", "air_pressure latitude longitude"),
    ("cmip6_ua cmip6_va", "", "plev lat lon"),
    ("wrf_sigma", "", "XLAT XLONG"),
    ("wrf_moving_nest", "--freeze-grid", "XLAT XLONG"),
    ("meps_hybrid_ensemble", "--member 1", "hybrid y x latitude longitude"),
    ("ecmwf_cf_hybrid_rotated", "--log-pressure", "hybrid0 rlat1 rlon1"),
    ("ccm_hybrid_gaussian", "--coefficients ccm_hyam_hybm.nc", "lev lat lon"),
    ("era5_ml_u era5_ml_v era5_ml_sp", "--coefficients l137.nc", "level latitude longitude"),
]


def write_l137():
    """ECMWF's 137 levels, which one of the other sets has."""
    source = read(DATA / "winds/ecmwf_cf_hybrid_rotated.nc")
    with netCDF4.Dataset("l137.nc", "w") as file:
        file.createDimension("level", 137)
        add_variable(file, "hyam", ["level"], source["ap0"], units="Pa")
        add_variable(file, "hybm", ["level"], source["b0"])


@needs_data
@pytest.mark.parametrize(("names", "option", "coordinates"), REAL_SETS, ids=lambda s: s[:16])
def test_real_winds(tilewright, names, option, coordinates):
    files = [f"{name}.nc" for name in names.split()]
    for name in [*files, "ccm_hyam_hybm.nc"]:
        Path(name).symlink_to(DATA / "winds" / name)
    if "l137" in option:
        write_l137()
    line = ["transport", *files, "--init", 1e-9, "--steps", 2, "-o", "out.nc"]
    if option:
        assert option.split()[0] in tilewright.error(*line)
    result = tilewright.json(*line, *option.split())
    out = read("out.nc")
    with netCDF4.Dataset(files[0]) as winds:
        for name in coordinates.split():
            given = np.ravel(winds[name][:])
            assert np.array_equal(out[name].ravel(), given[: out[name].size])
    has_air = out["air_mass"] > 0
    np.testing.assert_allclose(out["tracer"], 1e-9 * has_air, rtol=1e-12)
    totals = masses(out).sum(axis=(1, 2, 3))
    assert totals == pytest.approx([result["mass_start"], result["mass_end"]], rel=1e-12)
    assert_balanced(result)
    if "wrf" in names:
        again = ["transport", *files, *option.split(), "--init", "out.nc:air_mass", "--steps", 1]
        assert tilewright.json(*again)["mass_start"] == pytest.approx(
            np.sum(out["air_mass"][0] ** 2)
        )
    if "cmip6" in names:
        assert not has_air[0][read(files[0])["ua"][0] > 1e19].any()


@needs_data
def test_a_real_plume_follows_a_trajectory(tilewright):
    path = DATA / "winds/gfs_pl.nc"
    tilewright("transport", path, "--release", "-120,40,300", "--hours", 4, "--every", 4, "-o", "o")
    winds, mass = read(path), masses(read("o"))[-1]
    level = list(winds["isobaric3"]).index(300e2)
    u, v = (winds[f"{axis}-component_of_wind_isobaric"][0, level] for axis in "uv")
    lon, lat = 240.0, 40.0
    for _ in range(240):
        cell = np.abs(winds["lat"] - lat).argmin(), np.abs(winds["lon"] - lon).argmin()
        lon += np.degrees(60 * u[cell] / EARTH_RADIUS) / np.cos(np.radians(lat))
        lat += np.degrees(60 * v[cell] / EARTH_RADIUS)
    assert lon > 245
    centre = [mass.sum(axis=(0, 1)) @ winds["lon"], mass.sum(axis=(0, 2)) @ winds["lat"]]
    assert centre == pytest.approx([lon, lat], abs=0.7)
