"""How often `/kontrol` names a mistake for a random number of three significant digits."""

from tests.seeded_problems import false_diagnoses

if __name__ == "__main__":
    shares, total = false_diagnoses(range(2000), 3)
    for how, share in shares.items():
        print(f"{how}: {share:.1%} of {total}")
