"""The published releases: where their files are, and their hashes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReleaseFile:
    part: str
    url: str
    sha256: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class Release:
    title: str
    credit: str
    files: tuple[ReleaseFile, ...]


_JANELIA = "https://storage.googleapis.com/flyem-male-cns/v1.0/connectome-data/flat-connectome"
_SHIU = "https://raw.githubusercontent.com/philshiu/Drosophila_brain_model/91bdd1e7dcf193f3e7ca5a8933497fcef63b7960"
# Version 3.2.0, the first in which sugar and water are classes of their own.
_TYPES = "https://raw.githubusercontent.com/flyconnectome/flywire_annotations/a83b2776d60d5764cef36b927f5f9679c16c47a2"

RELEASES = {
    "malecns": Release(
        "MaleCNS v1.0",
        "Janelia FlyEM, CC BY 4.0",
        (
            ReleaseFile(
                "annotations",
                f"{_JANELIA}/body-annotations-male-cns-v1.0-minconf-0.5.feather",
                "2177e246113e4cfbf1e7772ec37c6da1955ff22e8063d0b1f833101f99a9a3b2",
            ),
            ReleaseFile(
                "transmitters",
                f"{_JANELIA}/body-neurotransmitters-male-cns-v1.0.feather",
                "95c9289220663abeb3409f3ad9e5a7f8a53f8093f5139d15502cd08da8879621",
            ),
            ReleaseFile(
                "weights",
                f"{_JANELIA}/connectome-weights-male-cns-v1.0-minconf-0.5.feather",
                "e35da783d1c686b2b58b3b87cd6a403ae43bfcfba8bff28e08ef752c1a56afc1",
            ),
        ),
    ),
    "flywire": Release(
        "FlyWire 783",
        "the FlyWire Consortium; tables by Shiu et al. 2024, annotations 3.2.0 by Berg et al. 2026, "
        "Schlegel et al. 2024, Tastekin et al. 2026, Matsliah et al. 2024 and Dorkenwald et al. 2024",
        (
            ReleaseFile(
                "neurons",
                f"{_SHIU}/Completeness_783.csv",
                "bbb847a4cc2caaa7a16349722d220c087317b946d148d4d592d94d250617a311",
            ),
            ReleaseFile(
                "edges",
                f"{_SHIU}/Connectivity_783.parquet",
                "efeb23fb99098e9c390f6869969b2a121a2ee92c833cfc45ecb2c1d8e1af0347",
            ),
            ReleaseFile(
                "annotations",
                f"{_TYPES}/supplemental_files/Supplemental_file1_neuron_annotations.tsv",
                "b214970b55d2fbe0853bba536fdcb9e28730f4eb7ab06f600491df795da683cd",
            ),
        ),
    ),
    "flywire630": Release(
        "FlyWire 630",
        "the FlyWire Consortium; tables by Shiu et al. 2024",
        (
            ReleaseFile(
                "neurons",
                f"{_SHIU}/2023_03_23_completeness_630_final.csv",
                "e6b71e17671a9bdb05f55e4bc6774640a1418cb7a05125e0fc994ad40f9bfdfb",
            ),
            ReleaseFile(
                "edges",
                f"{_SHIU}/2023_03_23_connectivity_630_final.parquet",
                "94db8c650533bc36ffa3223f2e62325d5648b8d6bd31c3a4e1c804628c7557b3",
            ),
        ),
    ),
}
