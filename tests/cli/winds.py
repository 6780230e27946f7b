"""Wind files for the command's tests: made-up ones with known trajectories."""

import netCDF4
import numpy as np

EARTH_RADIUS = 6371e3
GRAVITY = 9.80665
HOUR = 3600


def add_variable(file, name, dimensions, values, **attributes):
    variable = file.createVariable(name, "f8", dimensions)
    variable.setncatts(attributes)
    variable[:] = values


def write_winds(name, speeds=(20.0,), hours=(0,), lon=None, lat=None):
    """The air turns about the earth's axis, at speeds[i] m/s on the equator at hours[i].

    Latitudes fall and levels go upwards, both against the library's own order.
    """
    lon = np.arange(-20.0, 20) if lon is None else lon
    lat = np.arange(55.0, 35, -1) if lat is None else lat
    axes = {"time": hours, "plev": [850, 700, 500, 300], "lat": lat, "lon": lon}
    units = ["hours since 2001-02-29 12:00", "hPa", "degrees_north", "degrees_east"]
    with netCDF4.Dataset(name, "w", format="NETCDF3_64BIT_OFFSET") as file:
        for (axis, values), unit in zip(axes.items(), units, strict=True):
            file.createDimension(axis, len(values))
            add_variable(file, axis, [axis], values, units=unit)
        file["time"].calendar = "360_day"
        u = np.zeros([len(values) for values in axes.values()])
        u += np.reshape(speeds, (-1, 1, 1, 1)) * np.cos(np.radians(lat))[:, None]
        add_variable(file, "u", list(axes), u, units="m/s", standard_name="eastward_wind")
        add_variable(file, "v", list(axes), 0 * u, units="m/s", standard_name="northward_wind")
    return name


def read(name):
    """All of a file's variables, as plain arrays."""
    with netCDF4.Dataset(name) as file:
        file.set_auto_mask(False)
        return {key: variable[:] for key, variable in file.variables.items()}


def dates(name, variable="time"):
    with netCDF4.Dataset(name) as file:
        time = file[variable]
        calendar = getattr(time, "calendar", "standard")
        return [str(date) for date in netCDF4.num2date(time[:], time.units, calendar)]


def masses(fields, tracer="tracer"):
    """The tracer's mass in each cell of each frame."""
    return fields[tracer].astype(float) * fields["air_mass"]
