"""What IREE minds of a program that no single op shows, and how messages name it."""

from portable.targets.features import Feature

PLATFORM_INDEX = Feature("program", "platform_index")
LOOSE_SCATTER = Feature("program", "scatter_out_of_bounds")
LOOSE_GATHER = Feature("program", "gather_out_of_bounds")
SHARED_STATE = Feature("program", "shared_loop_state")
INNER_BOUND = Feature("program", "computed_bound_of_inner_loop")
SMALL_CHAIN = Feature("program", "product_of_small_product")
UNSIGNED_FACTOR = Feature("program", "product_of_converted_unsigned")
BOOLEAN_FACTOR = Feature("program", "product_of_converted_booleans")
SLICE_LOOKUP = Feature("program", "lookup_in_slice")
SLICE_UPDATE = Feature("program", "update_of_slice")
EQUAL_FLOATS = Feature("op", "stablehlo.sort", "equal_floats")

PHRASES = {
    PLATFORM_INDEX: "an extra argument for the platform's index",
    LOOSE_SCATTER: "a scatter whose indices may be out of bounds",
    LOOSE_GATHER: "a gather with an index out of bounds",
    SHARED_STATE: "a loop that updates a value which is also used elsewhere",
    INNER_BOUND: "an inner loop whose bound is computed",
    SMALL_CHAIN: "a product of a small product",
    UNSIGNED_FACTOR: "a product of converted unsigned integers",
    BOOLEAN_FACTOR: "a vector's product with converted booleans",
    SLICE_LOOKUP: "a gather or a reverse of a slice",
    SLICE_UPDATE: "a scatter or a sort of a slice",
    EQUAL_FLOATS: "a stable sort with equal floats",
}
