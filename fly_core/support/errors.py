"""The errors that a user can cause and mend."""


class InputError(ValueError):
    """A file, an option or a saved state cannot be used. The message names where and why."""


class NoBodyError(InputError):
    """A connectome lacks the neurons or the pathways that the body is moved by."""


class CacheError(InputError):
    """The cache folder cannot be written: it is read-only, full, or not a folder."""


class WeightsError(ValueError):
    """Weights are not of the form that an engine computes exactly."""


class InexactDeviceError(RuntimeError):
    """This device or library would round differently from the model's definition."""


class DeviceError(RuntimeError):
    """A GPU was asked for, and there is none or it cannot be used."""
