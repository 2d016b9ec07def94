from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the line that misreads the file",
    form=Form.FLAW,
    section="Look at the file first",
    text="""
    Here is the start of a file. Prices are in thousands, and are all below 900. A frontage of
    {{sentinel}} means "unknown". A house can really have 0 garages. Postcodes have five digits.

    {{file}}

    This code reads the file.

    {{code}}

    The code should run, keep every true value, and turn each unknown value into NaN.
    At most one line must be changed for that. Which line?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    mark, other_mark = rng.permutation([",", "."])
    layout, other_layout = rng.permutation(["%d/%m/%Y", "%m/%d/%Y"])
    sentinel = rng.choice([-1, -999, 0])
    rows = ["date;postcode;price;frontage;garages"]
    days, frontages = [rng.integers(1, 13), rng.integers(13, 29)], [rng.integers(40, 90), sentinel]
    for garages, (day, frontage) in enumerate(zip(days, frontages)):
        date = layout.replace("%d", f"{day:02}").replace("%m", f"{rng.integers(1, 13):02}")
        price = f"{rng.integers(100, 400)}{mark}{rng.integers(1, 10)}"
        postcode = f"0{rng.integers(1000, 9999)}"
        rows.append(f"{date.replace('%Y', '2021')};{postcode};{price};{frontage};{garages}")
    program: list[str | Step] = [
        "sales = pd.read_csv(",
        '    "sales.csv", sep=";",',
        Step(
            {f'    decimal="{mark}",': "This is the mark that the prices use."},
            {f'    decimal="{other_mark}",': "The prices use the other mark, so they become text."},
            "Numbers stored as text",
        ),
        Step(
            {'    dtype={"postcode": str},': "As text, a postcode keeps its leading zero."},
            {'    dtype={"postcode": int},': "As a number, a postcode loses its leading zero."},
            "Numbers stored as text",
        ),
        Step(
            {f'    na_values={{"frontage": [{sentinel}]}},': "It marks only unknown frontages."},
            {
                f"    na_values={sorted({0, int(sentinel)})},": (
                    "It applies to every column, so a true 0 for garages becomes missing."
                ),
                f'    na_values={{"garages": [{sentinel}]}},': (
                    "It names the wrong column, so an unknown frontage stays a number."
                ),
            },
            "Hidden missing values",
        ),
        ")",
        Step(
            {
                f'sales["date"] = pd.to_datetime(sales["date"], format="{layout}")': (
                    "The second date shows where the day is, and this format agrees."
                )
            },
            {
                f'sales["date"] = pd.to_datetime(sales["date"], format="{other_layout}")': (
                    f"It swaps the day and the month. The second date has no month {days[1]}."
                )
            },
            "Dates",
        ),
    ]
    return flaw_problem(rng, program, sentinel=sentinel, file="\n".join(["```", *rows, "```"]))
