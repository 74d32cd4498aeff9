"""The wording of findings."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    # Labels
    call="Call:",
    expected="Expected:",
    yours="Yours:",
    changed="Changed:",
    error="Error:",
    cell="cell {cell}",
    frame="{place}, line {line}: {code}",
    look_at="Look at:",
    # Why a line is shown
    line_mends="A small change to that line makes this call and the others tried come out right.",
    line_mends_some="A small change to that line mends this call, though not every call that fails.",
    line_mends_part="A small change to that line makes {names} come out right on this call and the others tried.",
    line_mends_everywhere=(
        "The same small change, to that line and wherever else it applies, makes this call and the others tried"
        " come out right."
    ),
    line_mends_with_another=(
        "Two small changes, one of them to that line, make this call and the others tried come out right."
    ),
    line_mends_part_with_another=(
        "Two small changes, one of them to that line, make {names} come out right on this call and the others tried."
    ),
    line_origin="On this call, {names} gets its value on that line. Check it, what it uses, and for a missing step.",
    line_never_filled="On this call, the result is made on that line, and nothing changes it afterwards.",
    line_endless="On this call, that loop was still going after thousands of rounds.",
    line_falls_off="On this call, the function ends after that line without reaching a `return`.",
    line_returns_none="On this call, that line returns `None`.",
    line_only_failing="This call reaches that line, and no call that comes out right does.",
    line_returns="This call returns from that line. The fault is there, or on the way to it.",
    line_does_not_fit="This call does not fit the parameters on that line.",
    line_unused="The function never reads a parameter that this line gives it.",
    line_changed_argument="That line changes the argument.",
    line_uses_loop="That line starts a loop.",
    # Marks
    mostly_right="It is right on at least half of the cases, so it keeps {share}, which is more than its groups add up to.",
    mostly_wrong="It is wrong on most ordinary cases, or always gives one result, so it earns at most {share}.",
    marked_by_parts="Each part is marked alone, so it earns {share}. A group is ticked only if every part passes it.",
    other_count="{part} should have {want} items, but has {got}.",
    other_nesting="{part} is nested in another way than expected.",
    # Outcomes
    unattempted="Not attempted.",
    empty_call=(
        "`{name}` has no value, since the call in `{code}` returns nothing. "
        "That is so for a call that prints, or that changes its object in place."
    ),
    passed_public="All public checks pass. That is not yet the grade: hidden cases cover the whole contract.",
    passed="All cases pass.",
    right="Right.",
    not_right="That is not the right answer.",
    changed_argument_costs="Your function changes its argument, which costs {share} of what it would earn.",
    uses_loop_costs="A Python loop over the data costs {share} of what it would earn.",
    helper_not_called_costs="Not calling {names} costs {share} of what it would earn.",
    other_dtype_costs="A result that is not of {names} costs {share} of what it would earn.",
    tensor_for_number_costs="A tensor in place of a number costs {share} of what it would earn.",
    should_raise="This call should raise `{kind}`.",
    right_parts="These parts are right on every case: {names}.",
    helper_fails="This function uses `{name}`, which fails its own check. Mend that first.",
    wrong="This call gives a wrong result.",
    raised="This call raises `{kind}`.",
    forbidden="This question does not allow `{name}`.",
    missing_package=(
        "An answer may import only the standard library, the packages that the handout installs, and your own files."
    ),
    timeout="Your code was stopped: these cases may take {limit} s in all. Look for a loop that never ends.",
    cell_timeout="A cell may take {limit} seconds.",
    total_timeout="The whole submission may take {limit} seconds, and that time was used up.",
    out_of_memory=(
        "Your code needed more than the {limit} MB of memory that it may use. Look for something that keeps growing."
    ),
    out_of_disk="Your code wrote more than the {limit} MB, or the {files} files, that it may write.",
    crash="Python ended here, by an exit or a crash.",
    cause="{place} failed on `{code}`, so `{name}` is missing.",
    cell_raised="Its cell raised an error, which may be why.",
    cell_stopped="Its cell did not finish, which may be why.",
    cause_stopped="{place} did not finish, so `{name}` is missing.",
    # Where two values differ
    result="The result",
    part="The result at {place}",
    other_type="{part} should be {want}, but is {got}.",
    other_shape="{part} should have shape {want}, but has {got}.",
    other_value="{part} should be {want}, but is {got}.",
    must_be_finite="{part} is NaN or infinite.",
    as_is="`{value}`",
    a_number="one number",
    a_frame="a DataFrame",
    a_series="a Series",
    a_figure="a figure",
    an_array_of="an array with {axes} axes",
    a_list="a list, a tuple or an array",
    any_dict="a dict",
    a_set="a set",
    a_string="a string",
    an_array="an array of shape {shape}",
    a_sequence="a sequence of length {length}",
    a_dict="a dict with the keys {keys}",
    other_length="{part} should have {want} rows or items, but has {got}.",
    lacks_item="{part} lacks {want}, and has {got} instead. Any order will do.",
    lacks_row="{part} lacks the row {want}, and has {got} instead.",
    other_columns="{part} has other columns. Missing: {want}. Not asked for: {got}.",
    other_labels="{part} has another index. Missing: {want}. Not asked for: {got}.",
    columns_out_of_order="The columns should come in the order {want}, not {got}.",
    labels_out_of_order="The rows should come in the order {want}, not {got}.",
    # Figures
    nothing_drawn="Nothing was drawn.",
    other_panels="The figure should have {want} axes with data, but has {got}.",
    other_series="The figure should show {want}, but shows {got}.",
    other_data="Nothing in your figure has the data of {want}. Check both x and y.",
    other_scales="The scales of x and y should be {want}, but are {got}.",
    other_words="Your figure says {got} where it should say {want}.",
    lacks_title="The figure has no title.",
    lacks_xlabel="The x axis has no label.",
    lacks_ylabel="The y axis has no label.",
    lacks_legend="The figure needs a legend that names everything drawn.",
    # Random results
    draws="Some draws:",
    other_distribution="In {draws} draws, {feature} was {side} {edge} in {got} of yours. It should be in about {want}.",
    at_most="at most",
    below="below",
    above="above",
    other_kind_of_draw="Your draws have another shape, type or mix of words than right ones.",
    other_pairing="The parts of your draws go together in another way than in right ones. Do their rows stay in step?",
    ignores_the_seed="The same seed or generator must give the same result. Draw from the one that is passed in.",
    feature_size="the number of values",
    feature_value="the value",
    feature_entry="entry {at}",
    feature_any="an entry taken in turn",
    feature_last="the last entry",
    feature_least="the smallest entry",
    feature_most="the largest entry",
    feature_sum="the sum",
    feature_spread="the standard deviation",
    feature_distinct="the number of different values",
    feature_gap="the second entry less the first",
    feature_product="the product of the first two entries",
    feature_roughness="the mean distance between neighbours",
    # Variables and written answers
    is_there="Your answer is there. Whether it is right shows with your grade.",
    written_read="Your answer is there ({count} characters). A person will mark it.",
    written_pending="A person will mark this answer.",
    # Short answers
    form_read="Your answer reads as {answer}. Whether it is right shows with your grade.",
    form_number="The answer should be one number.",
    form_choice="The answer should be one of the letters {options}, in quotes.",
    form_numbered="The answer should be one of the numbers {options}.",
    form_numbered_several="The answer should be a list of some of the numbers {options}.",
    form_several="The answer should be some of the letters {options}, together in quotes.",
    # General diagnoses
    no_return="Your function returns nothing here. Does every path end in `return`? Printing is not returning.",
    not_finite="The result overflows or is NaN. Find the step that grows too large, divides by 0 or takes log 0.",
    squeezed="The numbers are right, but an axis of length 1 has gone. The shape must match exactly.",
    extra_axis="The numbers are right, but there is an extra axis of length 1. The shape must match exactly.",
    transposed="The result is transposed: rows and columns are swapped.",
    flattened="The numbers are right, but they were flattened into one axis.",
    not_reduced="You return the separate terms. The question asks for the one number that combines them.",
    wrong_order="The parts are right, but come in another order.",
    only_one_part="You return only {names}. The question asks for more than that.",
    in_part="Looking only at {names}: {hint}",
    wrong_sign="The result has the wrong sign throughout.",
    off_by_factor="Your result is always the right one {factor}. Check sums against means, and any constant factor.",
    off_by_constant="Your result is always off by {offset}. Look for a term too many or too few.",
    off_by_function="Where the right result is `r`, yours is always `{formula}`. Look for a step too many or too few.",
    cut_short="What you return is right as far as it goes, but some is missing at one end.",
    too_long="The right result is in what you return, with more before or after it.",
    misplaced="The right values are all there, but in other places.",
    some_columns="Every column is right except {columns}, counting from 0.",
    parts_out_of_order="By their shapes, the parts come in another order than the question asks for.",
    many_for_one="You return a list of values where one is asked for. Should it be the last, or all combined?",
    only_zeros="Your result is all zeros, whatever the input. Check that it is filled in.",
    only_when_large="It is right on every small input. Look for a limit on size, a last batch or an overflow.",
    wrong_shape="The result has another shape than the question asks for. Check the shape after each step.",
    too_high="Wherever your result is wrong, it is too high.",
    too_low="Wherever your result is wrong, it is too low.",
    truncated="The fractions are lost. Were the values rounded, or stored in an integer array?",
    lost_precision=(
        "The result is close, but not close enough. Look for rounding, float32, an added epsilon or a loop that"
        " stops early."
    ),
    right_alone=(
        "This call is right by itself, and wrong after other calls. Look for something that outlasts a call,"
        " such as a global variable, a cache or a default list, or for something left to chance."
    ),
    uses_loop="The result is right, but Python takes more steps as the data grow. Use operations on whole arrays.",
    helper_not_called="The result is right, but this question asks you to call {names}.",
    other_dtype="The numbers are right, but the question asks for them as {names}.",
    tensor_for_number="The value is right, but it is a tensor, and the question asks for a Python number.",
    only_the_gradient=(
        "The result is right, but its gradient is missing or wrong. Look for a step that autograd cannot follow:"
        " `detach`, `.data`, `item`, `no_grad`, a new `torch.tensor`, NumPy or a change in place."
    ),
    nothing_to_follow="`backward` finds no way from the loss to the weights. Look for `detach`, `.data` or `no_grad`.",
    needless_softmax="Your result is the right one after a softmax. Give the raw scores: the loss has its own softmax.",
    other_parameters=(
        "Your module has other parameters than the question describes. Check each layer's sizes and bias, the order"
        " in which `__init__` makes them, and that the module holds them, which a plain list does not."
    ),
    changed_argument=(
        "The result is right, but your function changes its argument, and its caller would see that. Work on a copy."
    ),
)
