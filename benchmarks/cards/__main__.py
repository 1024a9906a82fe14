from benchmarks.rooms.bench import arguments


def main() -> None:
    chosen = arguments("Measure ID cards, on the people who set the thresholds or on the others.", ["report", "tuning"])
    from benchmarks.cards.measuring import measure, people_of, report
    from proctoring.recognition.vision.loading import load_engine

    engine = load_engine("sface", chosen.models)
    for half in chosen.only:
        people = people_of(chosen.faces, half)
        print(f"## {half}\n\n{report(engine, people, measure(engine, people))}\n")


main()
