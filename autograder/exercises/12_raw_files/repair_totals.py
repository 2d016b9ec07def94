from collections.abc import Callable

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import exports


def repair_totals(sales: Table, repairs: Table) -> Table:
    """Return the total cost of the repairs at the address of each sale."""
    sold = sales["address"].str.lower().str.split().str.join(" ")
    billed = repairs["address"].str.lower().str.split().str.join(" ")
    totals = repairs["cost"].groupby(billed).sum()
    return sold.map(totals).fillna(0)


exercise = Exercise(
    repair_totals,
    title="Find the bug: a join that changes the sales",
    statement="""
        `sales` has the columns `sale_id` and `address`. `repairs` has one row for each repair bill,
        with the columns `address` and `cost`. It has no missing values. For each sale, return the
        total cost of the bills at its address, shape `(len(sales),)`.

        - A house may have many bills. Two bills may have the same cost.
        - A house with no bill has a total of 0.
        - Some bills are for houses that were not sold.
        - A house that was sold twice has two rows in `sales`. Each row gets the full total of the
          house.
        - In both tables, an address may have different capital letters. It may also have extra
          spaces at its ends or between its words. (`.str.split()` cuts text at every group of
          spaces.) Addresses that differ in any other way belong to different houses.

        The code below is right only if each house has exactly one bill, and each address is typed
        in the same way.
    """,
    results=[Result("totals")],
    hints=[
        "Count the rows before and after the join. Which sales are lost? Which are repeated?",
        """Reduce the bills to one row for each house before you join. Before that, give all
        spellings of an address the same key. Do this in both tables.""",
        """Make a clean key from the addresses in each table. Add up the costs for each key. Look up
        the key of each sale in those totals. Use 0 for a sale that is not found.""",
    ],
    reasoning="""
        First clean the key. Then reduce the bills to one row for each key. Join last. A lookup with
        `map` cannot add, lose or reorder rows. Filling with 0 is right here, because no bill means
        no cost. But a 0 also hides a key that failed to match. So on real data, count the bills
        that match no sale.
    """,
)


def _tables(rng: Rng, counts: list[int], unsold: int = 0) -> tuple[Table, Table]:
    """Sales with these numbers of bills, and some bills for other houses."""
    houses = exports.sales(rng, len(counts) + unsold)[["sale_id", "address"]]
    repairs = exports.repairs(rng, houses["address"], counts + [1] * unsold)
    return houses.iloc[: len(counts)], repairs


@exercise.part("one total for each sale", points=2)
def one_row_each(rng: Rng) -> Cases:
    yield case(*_tables(rng, [2, 1]))
    yield case(*_tables(rng, [1, 0, 1]))
    yield case(*_tables(rng, [3, 0, 1, 2, 0, 1, 4, 1, 2], unsold=2))
    sales, repairs = _tables(rng, [2, 1, 1])
    yield case(sales, repairs.assign(cost=repairs["cost"] + 0.25), note="costs with decimals")


@exercise.part("equal bills, and a house that was sold twice")
def repeats(rng: Rng) -> Cases:
    sales, repairs = _tables(rng, [2, 1])
    yield case(sales, repairs.assign(cost=repairs["cost"].iloc[0]), note="equal bills")
    sales, repairs = _tables(rng, [2, 1, 0])
    resold = sales.assign(address=sales["address"].iloc[[0, 1, 0]].to_numpy())
    yield case(resold, repairs, note="one house was sold twice")


@exercise.part("addresses as people type them")
def spellings(rng: Rng) -> Cases:
    sales, repairs = _tables(rng, [1, 1])
    yield case(sales, repairs.assign(address=repairs["address"].str.upper()))
    sales, repairs = _tables(rng, [1, 2])
    doubled = repairs["address"].str.replace(" ", "  ", n=1)
    yield case(sales, repairs.assign(address=doubled), note="two spaces after each bill's number")
    tables = _tables(rng, [4, 0, 2, 3, 1, 1, 2, 2], unsold=1)
    yield case(*(table.assign(address=exports.retyped(rng, table["address"])) for table in tables))
    sales, repairs = _tables(rng, [1, 1, 1, 1])
    similar = ["1 Elm Road", "11 Elm Road", "1 Elm Road East", "1 Park Row"]
    renamed = {"address": dict(zip(sales["address"], similar))}
    yield case(
        sales.replace(renamed),
        repairs.replace(renamed),
        note="four different houses with similar addresses",
    )


def _tidy(table: Table) -> Table:
    return table.assign(address=[" ".join(text.upper().split()) for text in table["address"]])


def _joined(sales: Table, repairs: Table, how: str = "left", reduce: str = "sum") -> Table:
    totals = repairs.groupby("address", as_index=False)["cost"].agg(reduce)
    return sales.merge(totals, on="address", how=how, validate="many_to_one")["cost"]


@exercise.right
def summed_and_then_joined(sales: Table, repairs: Table) -> Table:
    return _joined(_tidy(sales), _tidy(repairs)).fillna(0)


@exercise.right
def joined_and_then_summed(sales: Table, repairs: Table) -> Table:
    joined = _tidy(sales).merge(_tidy(repairs), on="address", how="left")
    return joined.groupby("sale_id", sort=False)["cost"].sum()


JOINS, SPELLINGS = "Joins that multiply rows", "Spellings and units"


@exercise.show_bug
@exercise.mistake(
    "You return one row for each bill that matches a sale. Return one row for each sale.",
    section=JOINS,
)
def plain_merge(sales: Table, repairs: Table) -> Table:
    joined = sales.merge(repairs, on="address")
    return joined["cost"]


@exercise.mistake(
    "A left join keeps every sale. But it still repeats a sale that has several bills.",
    section=JOINS,
)
def left_join_alone(sales: Table, repairs: Table) -> Table:
    return _tidy(sales).merge(_tidy(repairs), on="address", how="left")["cost"].fillna(0)


@exercise.mistake(
    "A sale with no bill is missing from your result. An inner join drops such a sale.",
    section=JOINS,
)
def inner_join(sales: Table, repairs: Table) -> Table:
    return _joined(_tidy(sales), _tidy(repairs), how="inner")


@exercise.mistake("A sale with no bill gets NaN. Its total should be 0.", section=JOINS)
def no_bill_left_nan(sales: Table, repairs: Table) -> Table:
    return _joined(_tidy(sales), _tidy(repairs))


@exercise.mistake("You keep only one bill for each house. Add up all its bills.", section=JOINS)
def one_bill_kept(sales: Table, repairs: Table) -> Table:
    return _joined(_tidy(sales), _tidy(repairs), reduce="first").fillna(0)


@exercise.variant(of=one_bill_kept)
def last_bill_kept(sales: Table, repairs: Table) -> Table:
    return _joined(_tidy(sales), _tidy(repairs), reduce="last").fillna(0)


@exercise.mistake(
    """The totals are right, but their order is wrong. `groupby` sorts its result. Keep the order of
    the sales.""",
    section=JOINS,
)
def sorted_by_groupby(sales: Table, repairs: Table) -> Table:
    return joined_and_then_summed(sales, repairs).sort_index()


@exercise.variant(of=sorted_by_groupby)
def sorted_by_address(sales: Table, repairs: Table) -> Table:
    return repair_totals(sales.sort_values("address"), repairs)


@exercise.mistake(
    "You treat two bills with the same cost as copies. Both were paid, so count both.",
    section=JOINS,
)
def equal_bills_dropped(sales: Table, repairs: Table) -> Table:
    return repair_totals(sales, repairs.drop_duplicates())


@exercise.mistake(
    """The total is doubled for a house that was sold twice. The join repeated its bills before you
    added them up.""",
    section=JOINS,
)
def resold_counted_twice(sales: Table, repairs: Table) -> Table:
    return repair_totals(sales, _tidy(sales).merge(_tidy(repairs), on="address"))


def _keyed(sales: Table, repairs: Table, key: Callable[[str], str]) -> Table:
    tables = (table.assign(address=table["address"].map(key)) for table in (sales, repairs))
    return _joined(*tables).fillna(0)


@exercise.mistake(
    "A bill whose address is typed differently matches no sale. The total of 0 hides this problem.",
    section=SPELLINGS,
)
def keys_as_typed(sales: Table, repairs: Table) -> Table:
    return _keyed(sales, repairs, str)


@exercise.mistake(
    """Your function fails when there is an extra space between two words. `strip` removes only the
    spaces at the ends.""",
    section=SPELLINGS,
)
def inner_spaces_kept(sales: Table, repairs: Table) -> Table:
    return _keyed(sales, repairs, lambda text: text.strip().lower())


@exercise.mistake(
    """A sale gets bills from another house with a similar address. "11 Elm Road" contains "1 Elm
    Road", so compare whole addresses.""",
    section=SPELLINGS,
)
def part_of_the_address_matched(sales: Table, repairs: Table) -> list[float]:
    bills = _tidy(repairs)
    return [bills["cost"][bills["address"].str.contains(a)].sum() for a in _tidy(sales)["address"]]


@exercise.mistake(
    """A sale is repeated when its bills spell the address in different ways. Clean the addresses
    before you group the bills, so that each house has only one total.""",
    section=SPELLINGS,
)
def grouped_before_cleaning(sales: Table, repairs: Table) -> Table:
    totals = _tidy(repairs.groupby("address", as_index=False)["cost"].sum())
    return _tidy(sales).merge(totals, on="address", how="left")["cost"].fillna(0)
