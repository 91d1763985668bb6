"""A study's views. Each connection makes them afresh, so they can change without a migration."""

from datetime import date

# However a drawing comes to a child who has opted out, it is excluded until that changes.
_HONOUR_OPT_OUT = """BEGIN UPDATE drawings SET excluded = iif(
    (SELECT attendance FROM visit_details WHERE id = new.visit_id) = 'opted_out',
    coalesce(excluded, 'opted out'), nullif(excluded, 'opted out')) WHERE id = new.id; END"""


def _join_answers(table: str, queue: str, model: str, person: str) -> str:
    """Join to each drawing `d` the model's latest answer, and the person's answer that counts."""
    return f"""
LEFT JOIN {table} {model} ON d.{queue} NOT NULL AND {model}.id = (
    SELECT max(s.id) FROM {table} s JOIN authors a ON a.id = s.author_id
    WHERE s.drawing_id = d.id AND a.kind = 'model' AND NOT s.outdated)
LEFT JOIN {table} {person} ON d.{queue} NOT NULL AND {person}.id = (
    SELECT s.id FROM {table} s JOIN authors a ON a.id = s.author_id
    WHERE s.drawing_id = d.id AND s.status = 'reviewed' AND NOT s.outdated AND NOT s.withdrawn
    AND NOT EXISTS (
        SELECT 1 FROM {table} later WHERE later.drawing_id = d.id AND later.author_id = s.author_id
        AND later.status = 'unsure' AND later.id > s.id AND NOT later.withdrawn)
    ORDER BY a.kind = 'settled' DESC, s.id DESC LIMIT 1)"""


# CROSS JOIN fixes the order of a join; left to itself, SQLite may go through all of an author's
# answers.
VIEWS = f"""
CREATE TEMP VIEW round_details AS
SELECT *, row_number() OVER (ORDER BY date IS NULL, date, length(name), folded_name) AS position
FROM (SELECT id, name, folded_name, automatic,
      NOT EXISTS (SELECT 1 FROM enrolments WHERE round_id = r.id AND tested) AND ifnull((
          SELECT min(d.free_picture) FROM visits v JOIN drawings d ON d.visit_id = v.id
          WHERE v.round_id = r.id), 0) AS free_only,
      coalesce(date, (SELECT min(date) FROM visits WHERE round_id = r.id)) AS date FROM rounds r);

-- What each age in a user's table makes of each of the child's visits. It holds as it is in its
-- own round, and in another only if dates tell how much older the child had grown.
CREATE TEMP VIEW carried_ages AS
SELECT visit_id, in_years, iif(own, unbound, 2) AS rank, abs(gap) AS gap,
       months + CAST(round(iif(own, iif(age_on IS NULL, 0, ifnull(gap, 0)), gap) / 30.4375) AS INT)
       AS months
FROM (
    SELECT v.id AS visit_id, g.months, g.in_years, g.age_on, g.round_id IS NULL AS unbound,
           v.round_id IS r.id AS own, julianday(v.date) - julianday(coalesce(g.age_on, g.date,
               (SELECT min(date) FROM visits WHERE round_id = r.id AND child_id = v.child_id),
               r.date)) AS gap
    FROM visits v JOIN given_visits g ON g.child_id = v.child_id AND g.months NOT NULL
    LEFT JOIN rounds r ON r.id = coalesce(g.round_id, (
        SELECT n.id FROM visits f CROSS JOIN rounds n ON n.id = f.round_id
        WHERE f.child_id = g.child_id
        ORDER BY coalesce(f.date, n.date) NULLS LAST, length(n.name), n.folded_name)));

CREATE TEMP VIEW visit_details AS
SELECT v.*, c.code, c.name, c.birth_date,
       iif(e.child_id IS NULL, c.group_name, e.group_name) AS group_name, e.attendance,
       (SELECT name FROM rounds WHERE id = v.round_id) AS round_name,
       coalesce(age_months(c.birth_date, v.date), (SELECT months FROM carried_ages
           WHERE visit_id = v.id AND months >= 0 ORDER BY rank, gap)) AS age_months,
       iif(c.birth_date IS NULL OR v.date IS NULL, ifnull((SELECT in_years FROM carried_ages
           WHERE visit_id = v.id AND months >= 0 ORDER BY rank, gap), 0), 0) AS age_in_years
FROM visits v LEFT JOIN children c ON c.id = v.child_id
LEFT JOIN enrolments e ON e.round_id = v.round_id AND e.child_id = v.child_id;

CREATE TEMP TRIGGER new_consent AFTER INSERT ON drawings {_HONOUR_OPT_OUT};
CREATE TEMP TRIGGER refiled_consent AFTER UPDATE OF visit_id ON drawings {_HONOUR_OPT_OUT};

-- A child's tries at the test. A sheet on which neither the model nor a person found anything is
-- none, even if it was confirmed.
CREATE TEMP VIEW attempts AS
SELECT d.id, v.child_id, v.round_id, e.chosen_id IS d.id AS chosen
FROM visits v JOIN drawings d ON d.visit_id = v.id
LEFT JOIN enrolments e ON e.round_id = v.round_id AND e.child_id = v.child_id
WHERE d.scoring NOT NULL AND d.excluded IS NULL AND v.child_id NOT NULL
AND e.attendance IS NOT 'opted_out'
AND (NOT EXISTS (SELECT 1 FROM scores WHERE drawing_id = d.id AND status = 'blank' AND NOT outdated)
    OR EXISTS (SELECT 1 FROM scores WHERE drawing_id = d.id AND status = 'reviewed' AND score
        AND NOT outdated AND NOT withdrawn));

-- A page that was opened and never drawn on is no drawing. It is kept all the same, since a device
-- that was out of reach may yet send strokes for it.
CREATE TEMP VIEW drawn AS
SELECT * FROM drawings d WHERE kind NOT IN ('recorded', 'collected')
    OR EXISTS (SELECT 1 FROM strokes WHERE drawing_id = d.id AND left_out IS NOT 'palm');

CREATE TEMP VIEW drawing_details AS
SELECT d.*, v.child_id, v.date, v.task, v.hand, v.device, v.screen_width_mm, v.screen_height_mm,
       v.code, v.name, v.birth_date, v.group_name, v.age_months, v.age_in_years,
       v.round_id, v.round_name, v.attendance,
       EXISTS (SELECT 1 FROM attempts a WHERE a.id = d.id AND (a.chosen OR NOT EXISTS (
           SELECT 1 FROM attempts b
           WHERE b.child_id = a.child_id AND b.round_id IS a.round_id AND b.id != a.id))) AS counts,
       (SELECT count(*) FROM strokes WHERE drawing_id = d.id AND left_out IS NULL) AS strokes,
       NOT EXISTS (SELECT 1 FROM drawn WHERE id = d.id) AS blank,
       m.id AS model_score_id, m.status AS model_status, m.reason AS model_reason,
       m.score AS model_score, m.score_low, m.score_high,
       r.id AS review_id, r.score AS reviewed_score, r.figure_class, r.items_checked,
       (SELECT name FROM authors WHERE id = r.author_id) AS reviewer,
       (SELECT kind = 'settled' FROM authors WHERE id = r.author_id) AS settled,
       sm.id AS model_staging_id, sm.status AS stage_status, sm.reason AS stage_reason,
       sm.stage AS model_stage, sm.confidence AS stage_confidence, sm.placement,
       sr.id AS stage_review_id, coalesce(sr.stage, sm.stage) AS stage,
       coalesce(sr.kinds, sm.kinds) AS stage_kinds,
       (SELECT name FROM authors WHERE id = sr.author_id) AS stage_reviewer,
       (SELECT kind = 'settled' FROM authors WHERE id = sr.author_id) AS stage_settled
FROM drawings d
JOIN visit_details v ON v.id = d.visit_id
{_join_answers("scores", "scoring", "m", "r")}
{_join_answers("stagings", "staging", "sm", "sr")};

CREATE TEMP VIEW label_details AS
SELECT l.*, a.kind AS author_kind, a.name AS author
FROM labels l CROSS JOIN authors a ON a.id = l.author_id WHERE NOT l.withdrawn;

-- A free drawing's scores, and a person test's stages, lie unseen until it is changed back.
CREATE TEMP VIEW score_details AS
SELECT s.*, a.kind AS author_kind, a.name AS author
FROM scores s CROSS JOIN authors a ON a.id = s.author_id WHERE NOT s.withdrawn
AND (SELECT staging FROM drawings WHERE id = s.drawing_id) IS NULL;

CREATE TEMP VIEW staging_details AS
SELECT s.*, a.kind AS author_kind, a.name AS author
FROM stagings s CROSS JOIN authors a ON a.id = s.author_id WHERE NOT s.withdrawn
AND (SELECT staging FROM drawings WHERE id = s.drawing_id) NOT NULL;
"""


def age_months(birth_date: str | None, day: str | None) -> int | None:
    """Count the whole months between two ISO dates; None if one is missing or they are reversed."""
    if not birth_date or not day or day < birth_date:
        return None
    born, then = date.fromisoformat(birth_date), date.fromisoformat(day)
    return 12 * (then.year - born.year) + then.month - born.month - (then.day < born.day)
