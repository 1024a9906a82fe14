from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rooms.bench import arguments

ROOMS = 30


def main() -> None:
    chosen = arguments("Measure room photos, the duplicate search and check-in.", ["photos", "search", "check-in"])
    from benchmarks.rooms import composing, photos, search, served
    from proctoring.recognition.vision.loading import load_engine
    from sameface.throwaway.site import ThrowawaySite

    engine, faces = load_engine("sface", chosen.models), chosen.faces
    if "photos" in chosen.only:
        photos.measure(engine, faces, ROOMS)
    if chosen.only == ["photos"]:
        return
    with (
        TemporaryDirectory() as folder,
        ThrowawaySite(Path(folder), {"SAMEFACE_MODELS": str(chosen.models.resolve())}) as site,
    ):
        (server := site.web("demo", "--no-samples")).start()
        if "check-in" in chosen.only:
            served.check_ins(site, server.pid, faces)
        if "search" in chosen.only:
            room = composing.compose(engine, composing.lfw(faces), 0, masks=0, strangers=0, absent=0)
            served.large_platform(site, server.pid, search.measure(engine, faces), room.jpeg)


main()
