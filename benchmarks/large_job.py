"""Grows a small job into a huge, mostly finished one, by copying its real rows in SQL."""

from benchmarks.harness import CATEGORIES, Installation
from benchmarks.rater import Rater

TARGET, UNITS_PER_PAGE, PAGES_PER_PERSON = 5, 4, 92
# Above every id that the small job has used.
FIRST = 100_000


def grow(site: Installation, link: str, units: int, done: float, gold: int) -> None:
    """Every simulated page has its slots and judgments, one of them gold, as a real one does."""
    model = Rater(site.port)
    model.join(link)
    model.send_step()
    model.send_step()
    [(present,)] = site.query("SELECT COUNT(*) FROM annotation_unit WHERE NOT is_gold")
    [(first_gold,)] = site.query("SELECT MIN(id) FROM annotation_unit WHERE is_gold")
    blocks = round(units * done) // UNITS_PER_PAGE
    pages = blocks * TARGET
    category = (
        f"CASE n % 4 {' '.join(f'WHEN {n} THEN {c!r}' for n, c in enumerate(CATEGORIES))} END"
    )
    _copy(
        site, "unit", "NOT is_gold", units - present,
        key="'copy-' || n",
        deal_group=category,
        columns=_json(site, f"""'{{"category": "' || {category} || '"}}'"""),
        shuffle="(n * 618033989 % 1000000007) / 1000000007.0",
        trusted_count=f"CASE WHEN n < {blocks * UNITS_PER_PAGE} THEN {TARGET} ELSE 0 END",
    )  # fmt: skip
    _copy(
        site, "contributor", "TRUE", pages // PAGES_PER_PERSON + 1,
        person_id="NULL", pseudonym="'c' || n", token="'copy-' || n",
        work_pages=str(PAGES_PER_PERSON), judgment_count=str(PAGES_PER_PERSON * 5),
    )  # fmt: skip
    _copy(
        site, "page", "NOT is_quiz AND completed_at IS NOT NULL", pages,
        contributor_id=f"{FIRST} + n / {PAGES_PER_PERSON}", token="'copy-' || n",
    )  # fmt: skip
    unit = f"(n / 5 % {blocks}) * {UNITS_PER_PAGE} + n % 5"
    gold_unit = f"{first_gold} + n / 5 % {gold}"
    placed = {
        "page_id": f"{FIRST} + n / 5",
        "contributor_id": f"{FIRST} + n / 5 / {PAGES_PER_PERSON}",
        "is_gold": "n % 5 = 4",
        "unit_id": f"CASE WHEN n % 5 = 4 THEN {gold_unit} ELSE {FIRST} + {unit} END",
    }
    _copy(site, "slot", "TRUE", pages * 5, **placed)
    grade = f"CASE WHEN n % 5 = 4 THEN 4 ELSE 1 + ({unit}) % 3 + (n * 7919 % 104729) % 3 END"
    _copy(
        site, "judgment", "NOT is_gold", pages * 5, **placed,
        answers=_json(site, f"""'{{"beauty": ' || ({grade}) || '}}'"""),
        missed="CASE WHEN n % 5 = 4 THEN FALSE END",
    )  # fmt: skip
    site.query("UPDATE annotation_job SET revision = revision + 1")
    if site.database_url:
        site.query("VACUUM ANALYZE")  # As autovacuum would have, long before.


def _copy(site: Installation, table: str, model_row: str, count: int, **changes: str) -> None:
    """Insert `count` copies of a row. `changes` are SQL in which `n` counts from 0."""
    table, changes = f"annotation_{table}", {"id": f"{FIRST} + n", **changes}
    with site.connect() as database:
        names = [
            column[0] for column in database.execute(f"SELECT * FROM {table} LIMIT 0").description
        ]
        database.execute(
            f"""
            WITH RECURSIVE numbers(n) AS (
                SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {count}
            )
            INSERT INTO {table} ({", ".join(f'"{name}"' for name in names)})
            SELECT {", ".join(changes.get(name, f'model."{name}"') for name in names)}
            FROM (SELECT * FROM {table} WHERE {model_row} LIMIT 1) model CROSS JOIN numbers
            """
        )
        if site.database_url:
            database.execute(f"SELECT setval('{table}_id_seq', {FIRST + count})")


def _json(site: Installation, text: str) -> str:
    return f"CAST({text} AS jsonb)" if site.database_url else text
