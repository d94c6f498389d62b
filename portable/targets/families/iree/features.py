"""What IREE minds of a program that no single op shows, and how messages name it."""

from portable.targets.features import Feature

PLATFORM_INDEX = Feature("program", "platform_index")
LOOSE_SCATTER = Feature("program", "scatter_out_of_bounds")
LOOSE_GATHER = Feature("program", "gather_out_of_bounds")
SHARED_STATE = Feature("program", "shared_loop_state")
SMALL_CHAIN = Feature("program", "product_of_small_product")
UNSIGNED_FACTOR = Feature("program", "product_of_converted_unsigned")
BOOLEAN_FACTOR = Feature("program", "product_of_converted_booleans")
SLICE_LOOKUP = Feature("program", "lookup_in_slice")
SLICE_UPDATE = Feature("program", "update_of_slice")
PIECE_UPDATE = Feature("program", "update_of_contiguous_slice")
CONSTANT_UPDATE = Feature("program", "scatter_into_constant")
REPEATED_KEY = Feature("program", "repeated_operand_of_sort")
INNER_FACTOR = Feature("program", "constant_factor_in_control_flow")
BF16_FACTOR = Feature("program", "constant_factor_in_bf16")
COMPLEX_CONSTANT = Feature("program", "computed_complex_constant")
CONSTANT_LOOP = Feature("program", "loop_of_constants")
SHARED_IOTA = Feature("program", "iota_around_inner_loop")
UNUSED_RESULT = Feature("program", "unused_result_of_loop")
REPEATED_STATE = Feature("program", "repeated_symbolic_loop_state")
INDIRECT_SIZE = Feature("program", "indirect_symbolic_shape")
UNUSED_ARGUMENT = Feature("program", "unused_argument")
NEGATIVE_BASE = Feature("program", "power_of_negative_base")
WHOLE_NUMBER = Feature("program", "test_for_whole_number")
FOREGONE = Feature("program", "symbolic_comparison_with_itself")
SYMBOLIC_LOOKUP = Feature("program", "lookup_in_symbolic_slice")
SYMBOLIC_UPDATE = Feature("program", "update_of_symbolic_slice")
SORTED_IOTA = Feature("program", "sort_of_shared_symbolic_iota")
COMPLEX_CHOICE = Feature("program", "select_of_complex_constant")
COMPLEX_SUM = Feature("program", "part_of_complex_reduction")
SLICE_IN_LOOP = Feature("program", "symbolic_slice_read_in_loop")
EMPTY_NAME = Feature("program", "location_with_empty_name")
EQUAL_FLOATS = Feature("op", "stablehlo.sort", "equal_floats")

PHRASES = {
    PLATFORM_INDEX: "an extra argument for the platform's index",
    LOOSE_SCATTER: "a scatter whose indices may be out of bounds",
    LOOSE_GATHER: "a gather with an index out of bounds",
    SHARED_STATE: "a loop that updates a value which is also used elsewhere",
    SMALL_CHAIN: "a product of a small product",
    UNSIGNED_FACTOR: "a product of converted unsigned integers",
    BOOLEAN_FACTOR: "a vector's product with converted booleans",
    SLICE_LOOKUP: "a gather or a reverse of a slice",
    SLICE_UPDATE: "a scatter or a sort of a slice",
    PIECE_UPDATE: "a scatter or a sort of a contiguous slice",
    CONSTANT_UPDATE: "a scatter into a constant",
    REPEATED_KEY: "a sort that takes one array twice",
    INNER_FACTOR: "a product with a small constant, in a loop or a branch",
    BF16_FACTOR: "a product with a small constant in bf16",
    COMPLEX_CONSTANT: "complex numbers that are computed from constants",
    CONSTANT_LOOP: "a loop that depends on no input",
    SHARED_IOTA: "an iota that a loop uses before and after an inner loop",
    UNUSED_RESULT: "a loop with an unused result",
    REPEATED_STATE: "a loop that changes several arrays of one symbolic shape",
    INDIRECT_SIZE: "a symbolic shape that is sliced, converted or rearranged",
    UNUSED_ARGUMENT: "an unused argument",
    NEGATIVE_BASE: "a power of a negative number",
    WHOLE_NUMBER: "a test whether a number equals its floor or its ceiling",
    FOREGONE: "a comparison of integers of symbolic shape with themselves",
    SYMBOLIC_LOOKUP: "a gather or a reverse of a slice of symbolic shape",
    SYMBOLIC_UPDATE: "a scatter or a sort of a slice of symbolic shape",
    SORTED_IOTA: "an argsort of symbolic shape, beside other uses of an iota",
    COMPLEX_CHOICE: "a select with a complex constant",
    COMPLEX_SUM: "the real or the imaginary part of a complex reduction",
    SLICE_IN_LOOP: "a loop over symbolic shapes that reads a slice from before it",
    EMPTY_NAME: "a source location with an empty name",
    EQUAL_FLOATS: "a stable sort with equal floats",
}
