"""Whether a steady walking command makes the legs' motor neurons oscillate, with antagonists in turn."""

from functools import partial

import numpy as np

from fly_core.dynamics import STEPS_PER_MS
from fly_core.inputs.perturbations import Perturbation
from fly_core.support.errors import InputError
from flylock.studies.legs import LEGS, leg_pools
from flylock.studies.panels import Results, point_of
from flylock.studies.study import Design, Measured, setting
from oracles.case import Case
from reports.schema.study import Estimate, Panel

DRIVERS = {"DNg100": "DNg100", "P9": "DNp09"}
ANTAGONISTS = {"promotor": "Tergopleural/Pleural promotor MN", "remotor": "Pleural remotor/abductor MN"}
SETTLING_MS = 200
MEASURED_MS = 2000
SMOOTHED_MS = 20
BIN_MS = 1  # wider bins would fold fast, steady firing into the band
LOWEST_HZ = 2
HIGHEST_HZ = 30
PEAK = 5
ANTIPHASE = -0.2
PEAK_WIDTH_HZ = 5
RESAMPLES = 1000


def design(case: Case) -> Design:
    pools = leg_pools(case)
    types = case.connectome.types
    drivers = {name: kind for name, kind in DRIVERS.items() if kind in types}
    if not drivers:
        raise InputError(f"this experiment needs neurons of type {' or '.join(DRIVERS.values())}")
    groups = pools | {
        f"{leg} {name}": pool[types[pool] == kind] for leg, pool in pools.items() for name, kind in ANTAGONISTS.items()
    }
    steps = (SETTLING_MS + MEASURED_MS) * STEPS_PER_MS
    settings = [setting(case, name, Perturbation.of(f"type:{kind}"), steps=steps) for name, kind in drivers.items()]
    notes = [f"Not run, {name}: the connectome has no such type." for name in DRIVERS if name not in drivers]
    unpaired = [leg for leg in LEGS if not all(len(groups[f"{leg} {name}"]) for name in ANTAGONISTS)]
    if unpaired:
        notes.append(f"These legs lack a promotor or a remotor: {', '.join(unpaired)}.")
    if case.source.published:
        notes.append("The FlyWeight project found peaks, but no antiphase. Its drive may differ.")
    return Design(settings, groups, partial(_analyse, notes), BIN_MS)


def spectra(spikes: np.ndarray) -> np.ndarray:
    """Return Welch's power spectra along the last axis, at 0, 1, 2 Hz and so on."""
    from scipy.signal import welch

    return np.asarray(welch(spikes.astype(np.float64), 1000 / BIN_MS, nperseg=1000 // BIN_MS)[1][..., : 2 * HIGHEST_HZ])


def peak_of(spectrum: np.ndarray) -> tuple[float, float]:
    """Return the band's highest peak, as a multiple of the band's median, and its frequency.

    A bump on a slope is no peak.
    """
    band = np.arange(LOWEST_HZ, HIGHEST_HZ + 1)
    if not (median := np.median(spectrum[band])) > 0:
        return np.nan, np.nan
    tops = band[[spectrum[hz] >= spectrum[max(1, hz - PEAK_WIDTH_HZ) : hz + PEAK_WIDTH_HZ + 1].max() for hz in band]]
    return (float(spectrum[tops].max() / median), float(tops[spectrum[tops].argmax()])) if len(tops) else (0, np.nan)


def _peak_estimate(by_trial: np.ndarray) -> Estimate:
    """Estimate the peak of the mean spectrum, since one trial's noise alone has such peaks.

    The interval is from resampled trials.
    """
    if np.isnan(value := peak_of(by_trial.mean(axis=0))[0]):
        return Estimate()
    samples = np.random.default_rng(0).integers(len(by_trial), size=(RESAMPLES, len(by_trial)))
    bounds = np.nanpercentile([peak_of(by_trial[each].mean(axis=0))[0] for each in samples], (2.5, 97.5))
    return Estimate(value, *bounds.tolist()) if len(by_trial) > 1 else Estimate(value)


def correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return Pearson's correlation of the smoothed counts along the last axis, or NaN where one does not vary."""
    smooth = np.lib.stride_tricks.sliding_window_view(np.stack([first, second]), SMOOTHED_MS // BIN_MS, -1).sum(-1)
    centred = smooth - smooth.mean(axis=-1, keepdims=True)
    spread = np.sqrt((centred**2).sum(axis=-1).prod(axis=0))
    return np.asarray(centred.prod(axis=0).sum(axis=-1) / np.where(spread > 0, spread, np.nan))


def _analyse(notes: list[str], measured: Measured) -> Results:
    peaks = []
    phases = []
    curves = []
    found = []
    for index, driver in enumerate(each.name for each in measured.design.settings):
        settled = {
            group: measured.spikes(index, group)[..., SETTLING_MS // BIN_MS :] for group in measured.design.groups
        }
        rhythmic = []
        walking = []
        spectrum = []
        for leg in LEGS:
            power = spectra(settled[leg])
            peaks.append(peak := point_of(f"{driver}, {leg}", power, estimate=_peak_estimate))
            phases.append(
                phase := point_of(
                    peak.condition, correlations(*(settled[f"{leg} {name}"] for name in ANTAGONISTS)), (-1, 1)
                )
            )
            spectrum.append(power / len(measured.design.groups[leg]) ** 2 * (1000 / BIN_MS) ** 2)
            if (peak.real.value or 0) >= PEAK:
                rhythmic.append(f"{leg} at {peak_of(power[0].mean(axis=0))[1]:g} Hz")
                if (phase.real.value or 0) < ANTIPHASE:
                    walking.append(leg)
        with_peaks, with_both = (", ".join(legs) or "no leg" for legs in (rhythmic, walking))
        if all(each.real.value is None for each in phases[-len(LEGS) :]):
            with_both = "not measured"
        found.append(f"Under {driver}, a peak in: {with_peaks}. With antiphase too: {with_both}.")
        mean = np.mean(spectrum, axis=0)
        points = [point_of(f"{hz} Hz", mean[..., hz], x=hz) for hz in range(1, HIGHEST_HZ + 11)]
        curves.append(
            Panel(f"The legs' mean spectrum under {driver}", "Hz² / Hz", points, "frequency (Hz)", tabled=False)
        )
    return Results(
        [
            Panel(
                f"The peak from {LOWEST_HZ} to {HIGHEST_HZ} Hz",
                "times the median",
                peaks,
                mark=PEAK,
                note="A silent leg has none.",
            ),
            Panel("Promotor against remotor", "correlation", phases, mark=ANTIPHASE, note="Both must spike."),
            *curves,
        ],
        found + notes,
    )
