import pytest

from tests.ink.making import channel, points, read, refusal


def ink(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def one(body, **options):
    (drawing,) = read(ink(body), **options)
    return drawing


def trace_format(*channels, more=""):
    """Each channel is its name, and then any attributes."""
    parts = [text.partition(" ") for text in channels]
    listed = "".join(f'<channel name="{name}" {rest}/>' for name, _, rest in parts)
    return f"<traceFormat>{listed}{more}</traceFormat>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 0, 9.5 -1e1,\n.5 #1F,", [(10, 0), (9.5, -10), (0.5, 31)]),
        ("100 50,'2'-3,1-1", [(100, 50), (102, 47), (103, 46)]),
        ("0 0,'2'3,\"1\"-1,0 0,-3 0", [(0, 0), (2, 3), (5, 5), (8, 7), (8, 9)]),
        ("0 0,'2'3,* *,!50 1", [(0, 0), (2, 3), (4, 6), (50, 7)]),
        ("1 2,* 3", [(1, 2), (1, 3)]),
        ("1 2 700,3 4 710", [(1, 2), (3, 4)]),
    ],
)
def test_values_and_difference_encoding(text, expected):
    assert points(one(f"<trace>{text}</trace>")) == [expected]


def test_channel_order_units_and_orientation():
    channels = (
        'T units="s"',
        'Y units="cm" orientation="-ve"',
        "F",
        'X units="in"',
        'OTx units="rad"',
    )
    drawing = one(trace_format(*channels) + "<trace>1 2 300 1 0.5</trace>")
    assert (points(drawing), drawing.units) == ([[(25.4, -20)]], "mm")
    assert [channel(drawing, name) for name in ("t", "pressure", "tilt_x")] == [
        [[1000]],
        [[300]],
        [[28.648]],
    ]


def test_device_counts_become_millimetres_by_their_resolution():
    resolution = '<channelProperty channel="{}" name="resolution" value="1000" units="1/cm"/>'
    source = trace_format('X type="integer" units="cm"', 'Y type="integer"')
    source += (
        f"<channelProperties>{resolution.format('X')}{resolution.format('Y')}</channelProperties>"
    )
    drawing = one(f"<context><inkSource>{source}</inkSource></context><trace>1500 200</trace>")
    assert (points(drawing), drawing.units) == ([[(15, 2)]], "mm")


def test_intermittent_channels_keep_their_last_value_or_default():
    channels = '<channel name="F" default="5"/><channel name="B1" type="boolean"/>'
    more = f"<intermittentChannels>{channels}</intermittentChannels>"
    drawing = one(trace_format("X", "Y", more=more) + "<trace>1 1,2 2 9 T,3 3,4 4*F</trace>")
    assert channel(drawing, "pressure") == [[5, 9, 9, 9]]


def test_contexts_are_inherited_by_reference_group_and_order():
    drawing = one(
        f"""<trace>1 2</trace>
        <traceGroup contextRef="#child"><traceGroup><trace>1 2</trace></traceGroup>
          <trace contextRef="#DefaultContext">1 2</trace></traceGroup>
        <context contextRef="#swapped"/><trace brushRef="#red">1 2</trace>
        <definitions><context xml:id="swapped">{trace_format("Y", "X")}</context>
          <context xml:id="child" contextRef="#swapped" brushRef="#red"/>
          <brush xml:id="red"><brushProperty name="color" value="#f00"/></brush></definitions>"""
    )
    assert points(drawing) == [[(1, 2)], [(2, 1)], [(1, 2)], [(2, 1)]]
    assert [stroke.colour for stroke in drawing.strokes] == [None, "#f00", None, "#f00"]


def test_a_format_that_nothing_refers_to_holds_if_the_points_need_it():
    defined = f"<definitions>{trace_format('T', 'X', 'Y')}</definitions>"
    assert points(one(f"{defined}<trace>0 1 2</trace>")) == [[(1, 2)]]


def test_the_pen_in_the_air_is_not_ink():
    drawing = one(
        trace_format("X", "Y", 'S type="boolean"')
        + '<trace type="penUp">0 0 F</trace><trace/>'
        + '<trace type="indeterminate">1 1 T,2 2 F,3 3 T,4 4 T</trace>'
    )
    assert channel(drawing, "x") == [[1], [3, 4]]


def test_a_continued_trace_is_one_stroke():
    drawing = one(
        """<trace xml:id="a" continuation="begin">1 1</trace><trace>9 9</trace>
        <trace xml:id="b" continuation="middle" priorRef="#a">2 2</trace>
        <trace continuation="end" priorRef="#b">3 3</trace>"""
    )
    assert channel(drawing, "x") == [[1, 2, 3], [9]]


def test_views_show_defined_traces_and_repeat_no_others():
    drawing = one(
        """<definitions><trace xml:id="a">1 1</trace><trace xml:id="b">2 2</trace></definitions>
        <trace id="0">3 3</trace>
        <traceGroup><traceView traceDataRef="0"/><traceView traceDataRef="#a"/></traceGroup>"""
    )
    assert channel(drawing, "x") == [[3], [1]]


@pytest.mark.parametrize(
    ("attributes", "second"),
    [
        ('units="ms"', "<trace>1 1 500,2 2 510</trace>"),
        ('units="ms"', '<trace timeOffset="500">1 1 0,2 2 10</trace>'),
        ('units="ms"', '<trace timeOffset="500">1 1 500,2 2 510</trace>'),
        ('respectTo="#start"', '<trace timeOffset="900">1 1 500,2 2 510</trace>'),
    ],
)
def test_traces_share_one_clock(attributes, second):
    context = f'<timestamp xml:id="start" time="1000"/>{trace_format("X", "Y", f"T {attributes}")}'
    drawing = one(f"<context>{context}</context><trace>1 1 0,2 2 10</trace>{second}")
    assert channel(drawing, "t") == [[1000, 1010], [1500, 1510]]


def test_time_with_no_unit_is_worked_out_or_given():
    body = trace_format("X", "Y", "T") + "<trace>1 1 2.00,2 2 2.01</trace>"
    assert channel(one(body), "t") == [[2000, 2010]]
    assert "seconds" in one(body).notes[0]
    assert channel(one(body, time_unit="ms"), "t") == [[2, 2.01]]


def test_a_trace_may_give_only_its_start_and_duration():
    (stroke,) = one('<trace timeOffset="100" duration="40">1 1,2 2</trace>').strokes
    assert (stroke.t, stroke.span) == (None, (100, 140))


def transformed(mapping):
    return f"<context><canvasTransform>{mapping}</canvasTransform></context><trace>1 2</trace>"


def test_a_canvas_transform_turns_the_ink():
    turn = '<mapping type="affine"><affine>0 -2 10, 2 0 0</affine></mapping>'
    assert points(one(transformed(turn))) == [[(6, 2)]]
    assert points(one(transformed('<mapping type="identity"/>'))) == [[(1, 2)]]


def test_each_ink_element_of_a_document_is_a_drawing():
    drawings = read(f"<page>{ink('<trace>1 1</trace>')}{ink('<trace>2 2</trace>')}</page>")
    assert {d.name: channel(d, "x") for d in drawings} == {"1": [[1]], "2": [[2]]}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<trace>1 1</trace><trace>1 2,3</trace>", "trace 2: point 2 has 1 values"),
        ("<trace>1 2,3 4 5 6</trace>", "point 2 has 4 values"),
        ("<trace>1 2 3 4 5 6 7 8</trace>", "commas separate points"),
        ("<trace>1 2,3 x</trace>", "'x', which is not a number"),
        ("<trace>1 2,? 3</trace>", "x of point 2 is not a number"),
        ("<trace>'1 '2</trace>", "x of point 1 is not a number"),
        (trace_format("X", "T") + "<trace>1 2</trace>", "no X and Y"),
        ('<trace contextRef="#gone">1 2</trace>', "'gone' is not defined"),
        ('<context xml:id="a" contextRef="#a"/>', "refers to itself"),
        (transformed('<mapping type="mathml"/>'), "canvasTransform"),
        ("<annotation>empty</annotation>", "holds no strokes"),
    ],
)
def test_refusals(body, message):
    assert message in refusal(ink(body))
