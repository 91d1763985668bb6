"""The study file's format.

A file's version is the number of migrations that it has had. A released migration is never
edited: a change of format is a new entry at the end.
"""

APPLICATION_ID = 0x53435242  # "SCRB"

_NOW = "TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))"

# Ids that appear in addresses are AUTOINCREMENT, so that a tab left open on a deleted child can
# never write to the next child added.
_FIRST = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('uid', lower(hex(randomblob(16))));

CREATE TABLE children (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL,
    folded_code TEXT NOT NULL UNIQUE,
    name TEXT,
    birth_date TEXT,
    group_name TEXT,
    mark TEXT NOT NULL UNIQUE DEFAULT (hex(randomblob(5))) -- what their sheet's QR mark holds
);

CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    child_id INTEGER REFERENCES children ON DELETE CASCADE, -- NULL until a page is matched
    date TEXT,
    task TEXT,
    hand TEXT,
    device TEXT,
    screen_width_mm REAL,
    screen_height_mm REAL
);
CREATE INDEX visits_by_child ON visits (child_id);

CREATE TABLE drawings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))),
    visit_id INTEGER NOT NULL REFERENCES visits ON DELETE CASCADE,
    kind TEXT NOT NULL, -- recorded, collected, imported or picture
    on_paper INTEGER NOT NULL DEFAULT 0,
    excluded TEXT, -- the reason
    source_name TEXT,
    source_part TEXT,
    digest TEXT,
    units TEXT,
    width REAL,
    height REAL,
    screen_diagonal_px REAL,
    clock_origin REAL, -- the recorder's clock at the first event, in ms since 1970
    scoring TEXT, -- NULL unless sent to be scored, then waiting, done or failed
    scoring_error TEXT,
    rotation INTEGER, -- a person's choice; NULL leaves it to the scorer
    crop TEXT,
    twin_id INTEGER REFERENCES drawings ON DELETE SET NULL, -- an earlier page that looks the same
    reclassify INTEGER NOT NULL DEFAULT 0, -- some stroke still needs the pinned model's class
    revision INTEGER NOT NULL DEFAULT 0, -- rises whenever what would be scored changes
    created_at {_NOW}
);
CREATE INDEX drawings_by_visit ON drawings (visit_id);
CREATE INDEX drawings_by_digest ON drawings (digest) WHERE digest IS NOT NULL;
CREATE INDEX drawings_by_scoring ON drawings (scoring) WHERE scoring IS NOT NULL;
CREATE INDEX drawings_by_twin ON drawings (twin_id) WHERE twin_id IS NOT NULL;
CREATE INDEX drawings_to_reclassify ON drawings (id) WHERE reclassify;

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    drawing_id INTEGER NOT NULL REFERENCES drawings ON DELETE CASCADE,
    uid TEXT NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL, -- JSON
    UNIQUE (drawing_id, uid)
);
CREATE TRIGGER events_are_final BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the event log is append-only'); END;

CREATE TABLE strokes (
    id INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    drawing_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    left_out TEXT, -- undone, palm or excluded
    reason TEXT,
    label_id INTEGER, -- the label that counts; its class and doubt are copied here for counting
    class_id INTEGER,
    unsure INTEGER NOT NULL DEFAULT 0,
    UNIQUE (drawing_id, number)
);
CREATE INDEX counted_strokes ON strokes (drawing_id, class_id, unsure, left_out)
    WHERE left_out IS NULL;

CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL, -- model, prompt, rater, or settled for one who settles disagreements
    name TEXT NOT NULL COLLATE NOCASE, -- a model's version or a rater's name
    UNIQUE (kind, name)
);

CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    stroke_id INTEGER NOT NULL REFERENCES strokes ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES authors,
    class_id INTEGER, -- NULL for a rater's "unsure"
    unsure INTEGER NOT NULL DEFAULT 0,
    blind INTEGER NOT NULL DEFAULT 0,
    software TEXT, -- the release that ran the model
    confidence REAL,
    second_class_id INTEGER,
    second_confidence REAL,
    created_at {_NOW}
);
CREATE INDEX labels_by_stroke ON labels (stroke_id);
CREATE INDEX labels_by_author ON labels (author_id);

CREATE TABLE pictures (
    drawing_id INTEGER PRIMARY KEY REFERENCES drawings ON DELETE CASCADE,
    taken TEXT,
    camera TEXT,
    marks TEXT NOT NULL, -- JSON: the corners of each printed mark's area
    thumbnail BLOB NOT NULL,
    image BLOB NOT NULL
);

CREATE TABLE scores (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drawing_id INTEGER NOT NULL REFERENCES drawings ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES authors,
    status TEXT NOT NULL, -- a model's status, or a rater's draft, unsure or reviewed
    blind INTEGER NOT NULL DEFAULT 0,
    software TEXT,
    outdated INTEGER NOT NULL DEFAULT 0, -- the drawing changed afterwards
    figure_class TEXT,
    score INTEGER,
    score_low INTEGER,
    score_high INTEGER,
    reason TEXT,
    created_at {_NOW},
    items TEXT NOT NULL -- JSON: a probability, or a rater's 0, 1 or null, for each item's code
);
CREATE INDEX scores_by_drawing ON scores (drawing_id, author_id, status, outdated);

CREATE TABLE evidence (
    score_id INTEGER PRIMARY KEY REFERENCES scores ON DELETE CASCADE,
    details TEXT NOT NULL, -- JSON: where each item was seen, and how the page was turned
    outline BLOB, -- a tiny blurred copy, to notice a page that comes twice
    figure BLOB NOT NULL
);

CREATE TABLE sampled ( -- the strokes and drawings to rate blind, in the order drawn by lot
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drawing_id INTEGER NOT NULL REFERENCES drawings ON DELETE CASCADE,
    stroke_id INTEGER UNIQUE REFERENCES strokes ON DELETE CASCADE -- NULL for a figure
);
CREATE INDEX sampled_by_drawing ON sampled (drawing_id);

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL, -- scribbles or figures
    version TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    probe TEXT NOT NULL, -- JSON: what it answered to a fixed input when it was stored
    trial TEXT, -- JSON: for a fine-tuned model, whom it learned from and how it did
    created_at {_NOW}
);

CREATE TABLE model_files (
    model_id INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (model_id, name)
);
"""

# A model's reasons, from English joined by semicolons to codes joined by spaces.
_REASON_CODES = "".join(
    f"UPDATE scores SET reason = replace(reason, '{english}', '{code}') WHERE reason NOT NULL;"
    for english, code in {
        "there seem to be several figures; crop the picture to the one to be scored": "several",
        "the figure seems to run off the edge of the picture": "cut_off",
        "it is unclear whether this is a person": "unsure",
        "it is unclear which way up the figure is": "upright",
        "the model has seen too few drawings that score this high": "beyond",
        "the photo is too dark; take it again in better light": "dark",
        "the picture is too blurred to show details; take or scan it again": "blurred",
        "the figure is too small in the picture; move closer or scan at a higher resolution": (
            "small"
        ),
        "no plain sheet of paper was found; photograph the sheet alone, from above": "busy",
        "the drawing is fainter than the paper''s ruling, so parts of it may have been lost": (
            "faint"
        ),
        "the drawing is light on a dark ground, which the model has not learned from": "inverted",
        "the drawing runs into the corner mark, which was wiped": "into_mark",
        "the drawing seems to lie outside the classes that this model learned": "outside_classes",
        "lines or shapes, but no person": "shapes",
        "a scribble": "scribble",
        "; ": " ",
    }.items()
)

_ERASED_AND_SHARED = """
CREATE TABLE erased ( -- enough to know a deleted child again in a backup or a roster
    mark TEXT PRIMARY KEY,
    code_digest TEXT NOT NULL,
    drawings TEXT NOT NULL -- JSON: their drawings' uids and digests
);
CREATE INDEX erased_by_code ON erased (code_digest);

CREATE TABLE shared_pictures ( -- those that a person has seen, and lets go out without names
    drawing_id INTEGER PRIMARY KEY REFERENCES drawings ON DELETE CASCADE,
    digest TEXT NOT NULL -- of the picture as they saw it
);
"""

# Answers can be withdrawn, each draw keeps its population, and the study knows who has seen what.
_WHO_SAID_WHAT = f"""
ALTER TABLE labels ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE scores ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;

CREATE TABLE draws (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL,
    size INTEGER NOT NULL,
    population INTEGER -- all that counted at the time, with what was sampled before
);
ALTER TABLE sampled ADD COLUMN draw_id INTEGER REFERENCES draws ON DELETE CASCADE;
CREATE INDEX sampled_by_draw ON sampled (draw_id);
INSERT INTO draws (task, size)
SELECT iif(stroke_id IS NULL, 'figures', 'scribbles'), count(*) FROM sampled GROUP BY 1;
UPDATE sampled SET draw_id = (
    SELECT id FROM draws WHERE task = iif(stroke_id IS NULL, 'figures', 'scribbles'));

-- One person for each folded name, spelt as it first was, and a rater even if they only settled.
CREATE TEMP TABLE people AS
SELECT a.id, a.kind, (SELECT name FROM authors b WHERE b.kind IN ('rater', 'settled')
    AND fold(b.name) = fold(a.name) ORDER BY b.id LIMIT 1) AS name,
    (SELECT min(id) FROM authors b WHERE b.kind = a.kind AND fold(b.name) = fold(a.name)) AS kept
FROM authors a WHERE a.kind IN ('rater', 'settled');
UPDATE labels SET author_id = (SELECT kept FROM people WHERE id = author_id)
WHERE author_id IN (SELECT id FROM people WHERE id != kept);
UPDATE scores SET author_id = (SELECT kept FROM people WHERE id = author_id)
WHERE author_id IN (SELECT id FROM people WHERE id != kept);
DELETE FROM authors WHERE id IN (SELECT id FROM people WHERE id != kept);
UPDATE authors SET name = (SELECT name FROM people WHERE id = authors.id)
WHERE id IN (SELECT id FROM people);
INSERT OR IGNORE INTO authors (kind, name) SELECT 'rater', name FROM people;
UPDATE strokes SET (label_id, class_id, unsure) = (
    SELECT id, class_id, coalesce(unsure, 0) FROM (SELECT 1) LEFT JOIN (
        SELECT l.* FROM labels l CROSS JOIN authors a ON a.id = l.author_id
        WHERE l.class_id NOT NULL
        AND l.id IN (SELECT max(id) FROM labels WHERE stroke_id = strokes.id GROUP BY author_id)
        ORDER BY a.kind = 'rater' DESC, a.kind = 'prompt' DESC, l.id DESC LIMIT 1))
WHERE label_id IN (
    SELECT l.id FROM labels l WHERE l.author_id IN (SELECT kept FROM people WHERE id != kept)
    AND l.id < (
        SELECT max(id) FROM labels WHERE stroke_id = l.stroke_id AND +author_id = l.author_id));

CREATE TABLE seen ( -- a person was shown other answers to this, so is no longer blind to it
    author_id INTEGER NOT NULL REFERENCES authors,
    task TEXT NOT NULL,
    drawing_id INTEGER NOT NULL REFERENCES drawings ON DELETE CASCADE,
    stroke_id INTEGER REFERENCES strokes ON DELETE CASCADE, -- NULL for the whole drawing
    created_at {_NOW}
);
CREATE INDEX seen_by_drawing ON seen (drawing_id, author_id);
CREATE INDEX seen_by_stroke ON seen (stroke_id);

-- Whoever answered in the open had seen the case, and so has whoever rated one that was settled.
CREATE TEMP TABLE answers AS
SELECT 'scribbles' AS task, s.drawing_id, l.stroke_id, l.id, l.blind, l.created_at, p.kind, p.name
FROM people p CROSS JOIN labels l ON l.author_id = p.id CROSS JOIN strokes s ON s.id = l.stroke_id
UNION ALL
SELECT 'figures', s.drawing_id, NULL, s.id, s.blind, s.created_at, p.kind, p.name
FROM scores s CROSS JOIN people p ON p.id = s.author_id WHERE NOT (s.blind AND s.status = 'draft');
CREATE INDEX answers_by_case ON answers (drawing_id, stroke_id);
INSERT INTO seen (author_id, task, drawing_id, stroke_id, created_at)
SELECT (SELECT id FROM authors WHERE kind = 'rater' AND name = a.name),
       a.task, a.drawing_id, a.stroke_id, min(b.created_at)
FROM answers a JOIN answers b ON b.drawing_id = a.drawing_id AND b.stroke_id IS a.stroke_id
WHERE (b.id = a.id AND NOT a.blind) OR (b.id > a.id AND b.kind = 'settled')
GROUP BY a.name, a.drawing_id, a.stroke_id;
CREATE TEMP TABLE sighted AS
SELECT a.task, a.id FROM answers a JOIN answers b ON b.drawing_id = a.drawing_id
AND b.stroke_id IS a.stroke_id AND b.name = a.name AND b.id < a.id AND NOT b.blind WHERE a.blind;
UPDATE labels SET blind = 0 WHERE id IN (SELECT id FROM sighted WHERE task = 'scribbles');
UPDATE scores SET blind = 0 WHERE id IN (SELECT id FROM sighted WHERE task = 'figures');
DROP TABLE people;
DROP TABLE answers;
DROP TABLE sighted;
"""

# The earliest day opens a round, which takes the next 30 days; the first day after those opens
# the next. Each child is listed in the one group that the study knew.
_ROUNDS = """
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    date TEXT,
    automatic INTEGER NOT NULL DEFAULT 0 -- made for a drawing's date, and not by a person
);
CREATE TABLE enrolments (
    round_id INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    child_id INTEGER NOT NULL REFERENCES children ON DELETE CASCADE,
    group_name TEXT, -- at the time of the round
    attendance TEXT, -- absent or opted_out
    chosen_id INTEGER REFERENCES drawings ON DELETE SET NULL, -- which of several attempts counts
    PRIMARY KEY (round_id, child_id)
);
CREATE INDEX enrolments_by_child ON enrolments (child_id);
CREATE INDEX enrolments_by_choice ON enrolments (chosen_id) WHERE chosen_id NOT NULL;
ALTER TABLE visits ADD COLUMN round_id INTEGER REFERENCES rounds; -- NULL only while undated
CREATE INDEX visits_by_round ON visits (round_id, child_id, date);
ALTER TABLE drawings ADD COLUMN circumstance TEXT; -- keeps its score out of comparisons

INSERT INTO rounds (name, folded_name, date, automatic)
WITH RECURSIVE starts (day) AS (
    SELECT min(date) FROM visits
    UNION ALL SELECT (SELECT min(date) FROM visits WHERE date > date(day, '+30 days'))
    FROM starts WHERE day NOT NULL
), named AS (
    SELECT day, json_extract(
        '["January", "February", "March", "April", "May", "June", "July", "August",
          "September", "October", "November", "December"]',
        '$[' || (substr(day, 6, 2) - 1) || ']') || ' ' || substr(day, 1, 4) AS name
    FROM starts WHERE day NOT NULL
)
SELECT name, fold(name), day, 1 FROM named ORDER BY day;
UPDATE visits SET round_id = (SELECT max(id) FROM rounds WHERE rounds.date <= visits.date);
INSERT INTO enrolments (round_id, child_id, group_name)
SELECT DISTINCT v.round_id, c.id, c.group_name FROM visits v JOIN children c ON c.id = v.child_id
WHERE v.round_id NOT NULL;
"""

# What a user's own table says of a child, and what each bulk import did.
_TABLES_AND_IMPORTS = f"""
CREATE TABLE child_values ( -- the user's own columns
    child_id INTEGER NOT NULL REFERENCES children ON DELETE CASCADE,
    round_id INTEGER REFERENCES rounds ON DELETE CASCADE, -- NULL for every round
    name TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE UNIQUE INDEX one_value ON child_values (child_id, ifnull(round_id, 0), name);

CREATE TABLE given_visits ( -- when a child was tested, and at what age
    child_id INTEGER NOT NULL REFERENCES children ON DELETE CASCADE,
    round_id INTEGER REFERENCES rounds ON DELETE CASCADE, -- NULL for the child's first
    date TEXT,
    months INTEGER,
    in_years INTEGER NOT NULL DEFAULT 0, -- only whole years were given, and this is mid-year
    age_on TEXT -- the day on which the child had that age; NULL for the day of the test
);
CREATE UNIQUE INDEX one_given_visit ON given_visits (child_id, ifnull(round_id, 0));

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sources TEXT NOT NULL, -- a digest, since a path may hold a child's name
    finished INTEGER NOT NULL DEFAULT 0,
    details TEXT NOT NULL DEFAULT '{{}}', -- JSON: how files were matched, and how many were not
    created_at {_NOW}
);
ALTER TABLE drawings ADD COLUMN import_id INTEGER REFERENCES imports;
ALTER TABLE rounds ADD COLUMN import_id INTEGER REFERENCES imports ON DELETE SET NULL;
CREATE INDEX drawings_by_import ON drawings (import_id) WHERE import_id NOT NULL;

CREATE TABLE import_changes (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    child_id INTEGER NOT NULL REFERENCES children ON DELETE CASCADE,
    earlier TEXT, -- JSON: all that was known of the child; NULL if the import added them
    later TEXT NOT NULL,
    PRIMARY KEY (child_id, import_id)
);
"""

_MEASURED = """
CREATE TABLE measured ( -- what is costly to work out from a drawing's counted strokes
    drawing_id INTEGER NOT NULL REFERENCES drawings ON DELETE CASCADE,
    kind TEXT NOT NULL, -- movement or segments
    basis TEXT NOT NULL, -- JSON: the release, the model and the state of the ink
    data BLOB NOT NULL, -- JSON
    PRIMARY KEY (drawing_id, kind)
);
"""

# An open review by 0.1.0 came ticked by the model, so how many items were looked at is not known.
_ITEMS_CHECKED = """
ALTER TABLE scores ADD COLUMN asked TEXT; -- the codes that a person answered, in order, with spaces
ALTER TABLE scores ADD COLUMN items_checked INTEGER; -- those, and all that follow from them
UPDATE scores SET items_checked = 51
WHERE status IN ('reviewed', 'unsure') AND (blind OR figure_class != 'B');
"""

_NOTES = """
CREATE TABLE report_notes ( -- printed on one child's report, or with no child on a group's
    round_id INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    reader TEXT NOT NULL, -- family, file or head
    child_id INTEGER REFERENCES children ON DELETE CASCADE,
    group_name TEXT,
    note TEXT NOT NULL
);
CREATE TABLE follow_up_notes ( -- private: in no report or export
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    child_id INTEGER NOT NULL REFERENCES children ON DELETE CASCADE,
    note_date TEXT NOT NULL,
    note TEXT NOT NULL
);
CREATE TABLE closed_follow_ups (
    child_id INTEGER PRIMARY KEY REFERENCES children ON DELETE CASCADE,
    date TEXT NOT NULL,
    drawings TEXT NOT NULL -- JSON: the ids of those that had given cause by then
);
"""

# A picture is scored or staged, and never both. `stagings` has the shape of `scores`.
_FREE_DRAWINGS = f"""
ALTER TABLE drawings ADD COLUMN staging TEXT -- NULL unless free, then waiting, done or failed
    CHECK (staging IS NULL OR scoring IS NULL);
CREATE INDEX drawings_by_staging ON drawings (staging) WHERE staging NOT NULL;
ALTER TABLE enrolments ADD COLUMN tested INTEGER NOT NULL DEFAULT 1; -- 0 if only drawing freely

CREATE TABLE stagings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    drawing_id INTEGER NOT NULL REFERENCES drawings ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES authors,
    status TEXT NOT NULL, -- a model's status, or a rater's unsure or reviewed
    blind INTEGER NOT NULL DEFAULT 0,
    software TEXT,
    outdated INTEGER NOT NULL DEFAULT 0,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    stage INTEGER, -- 1 to 4, 0 for no drawing, or NULL for a rater's "unsure"
    confidence REAL,
    reason TEXT,
    created_at {_NOW},
    kinds TEXT NOT NULL, -- JSON: a probability, or a rater's 0 or 1, for each kind of scribble
    placement TEXT -- JSON: where a model found the marks to lie, if the whole sheet shows
);
CREATE INDEX stagings_by_drawing ON stagings (drawing_id, author_id, status, outdated);

CREATE TABLE staged_pictures ( -- the part of the page that the model last read
    drawing_id INTEGER PRIMARY KEY REFERENCES drawings ON DELETE CASCADE,
    rotation INTEGER NOT NULL,
    picture BLOB NOT NULL
);
"""

# Ink can have a stage too, but only a picture is thereby taken out of its round's test.
_STAGED_INK = """
ALTER TABLE drawings ADD COLUMN free_picture INTEGER AS (staging NOT NULL AND kind = 'picture');
ALTER TABLE staged_pictures ADD COLUMN places TEXT NOT NULL DEFAULT '{}'; -- JSON: by kind, (x, y)
"""

MIGRATIONS = [
    _FIRST,
    _REASON_CODES,
    _ERASED_AND_SHARED,
    _WHO_SAID_WHAT,
    _ROUNDS,
    _TABLES_AND_IMPORTS,
    _MEASURED,
    _ITEMS_CHECKED,
    _NOTES,
    _FREE_DRAWINGS,
    _STAGED_INK,
]
