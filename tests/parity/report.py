"""Run every parity suite whole, and print the figures: python -m tests.parity.report [--list]"""

import sys

from tests.parity import examples, operations, printing, programs, samples

GENERATED = 5000


def counted(counter):
    return "; ".join(f"{count}: {reason}" for reason, count in counter.most_common())


def main():
    tallies = {f"Operations: {group}": tally for group, tally in operations.run(samples.offered()).items()}
    tallies["Documented examples"] = examples.run()
    tallies["Views and in-place writes"] = views = programs.run_views(range(GENERATED))
    tallies["Indexing"] = programs.run_indexing(range(GENERATED))
    tallies["Printing"] = printing.run(GENERATED)
    silently_wrong = sum(each.what.startswith("gradient") for each in views.differences)
    print(f"{len(samples.offered())} OpInfo entries. Silently wrong gradients of views: {silently_wrong}.\n")
    print("|Suite|Agree|Share|Left out|\n|-|-|-|-|")
    for name, tally in tallies.items():
        share = tally.agreed / tally.total
        print(f"|{name}|{tally.agreed:,} of {tally.total:,}|{share:.2%}|{counted(tally.left_out)}|")
    for name, tally in tallies.items():
        if tally.judged_by:
            print(f"\n{name}. Among those that agree, {counted(tally.judged_by)}.")
    for name, tally in tallies.items() if "--list" in sys.argv else ():
        print(f"\n## {name}", *tally.differences, sep="\n")


if __name__ == "__main__":
    main()
