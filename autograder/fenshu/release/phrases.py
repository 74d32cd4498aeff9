"""The wording that the framework adds to a lesson."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    part="inputs, part {number}",
    setup="Run this cell first, each time you open the notebook. If it fails, or on Colab, see the handout's `README.txt`.",
    packages="Besides NumPy and the standard library, your answers may import {names}.",
    one_point="**1 point.**",
    points="**{points:g} points.**",
    function="Replace `raise NotImplementedError` with your code.",
    in_module="In `{file}`, replace the `raise NotImplementedError` of `{name}` with your code, and save the file.",
    in_class="In `{holder}`, replace the `raise NotImplementedError` of `{name}` with your code, and run its cell.",
    forward="The cache may be anything that your backward pass needs.",
    backward="It gets the cache of your own `{name}`.",
    number="Replace `None` with a number.",
    choice="Replace `None` with one letter, in quotes.",
    several="Replace `None` with all the right letters, in quotes.",
    forbidden="You may not use {names}.",
    tested="The check below runs this test.",
    tested_unseen="The check below runs the public tests.",
    tested_by_hand="A person marks your answer above.",
    coded="Answer in the code below, which a person will mark.",
    imported=(
        "The grader runs this notebook from the top, with {limits.memory_mb} MB of memory and {limits.cell_seconds:g} s "
        "for a cell. Each test runs where its check stands."
    ),
    rule=(
        "We run your notebook from top to bottom, and try each answer at its check and at the end. If it is short of "
        "full marks, we try it again after our own answers to all the earlier questions. You keep the best mark."
    ),
    general=(
        "The grader runs this notebook from the top, with {limits.memory_mb} MB of memory, {limits.cell_seconds:g} s for "
        "a cell and {limits.seconds:g} s for a question's cases. Unless a question says otherwise, a number may be off "
        "by {tolerance.absolute:g} plus {tolerance.relative:g} of its size."
    ),
    value="Replace `None` with code that computes it.",
    choice_numbered="Replace `None` with the number of one option.",
    several_numbered="Replace `None` with a list of all the right options' numbers.",
    written="Write your answer in the next cell, and save. A person marks it.",
    drawn="Draw your figure in the next cell, and save. A person marks it.",
    within="It may be off by {within:g}.",
    tolerance="A number may be off by {tolerance.absolute:g} plus {tolerance.relative:g} of its size.",
    absolute_tolerance="A number may be off by {tolerance.absolute:g}.",
    seconds="Its cases get {seconds:g} s.",
    in_place="It must change {names} itself; what it returns is ignored.",
    unchanged="Changing {names} costs {cost} of the marks.",
    must_call="It must call {names}, or it loses {cost} of the marks.",
    no_loops="A Python loop over the data costs {cost} of the marks, also as a comprehension, `map` or `np.vectorize`.",
    exact_dtype="The result must be of {names}, or it loses {cost} of the marks.",
    plain_numbers="A tensor in place of a Python number costs {cost} of the marks.",
    gradient_flows="The gradient must flow back through it to {names}.",
    raises="It must raise {names} where its description says so.",
    parts="Each part of the result earns its share: {shares}.",
    random="It is judged by the distribution of many calls, so any right way of drawing passes.",
    seeded="The same seed must give the same result.",
    any_order="The order of the result's items does not count.",
    labels="The table's index labels and column names count.",
    no_labels="The table's column names count, and its index does not.",
    table_in_any_order="Rows and columns may come in any order.",
    rows_in_order="The order of the rows counts.",
    all_in_order="The order of the rows and of the columns counts.",
    figure="The figure is judged by its data, however it is drawn.",
    any_words="It needs, in any words: {needs}.",
    exact_words="It needs, in the words given: {needs}.",
    title="a title",
    xlabel="an x label",
    ylabel="a y label",
    legend="a legend",
    closing=(
        "## Hand in\n\nThe first cell below shows your progress. "
        "The second asks you to save, then packs the saved notebook into a zip: upload that file."
    ),
)
