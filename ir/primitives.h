// How a .cvl program spells what only a work-item can do. The frontend reads these names, and `clverify show` writes
// them. Each list is in the order of its enumeration in instruction.h.
#pragma once

#include <array>
#include <string_view>

namespace clverify::ir::primitives {

template <class... Names>
constexpr auto list(Names... names) {
  return std::array{std::string_view(names)...};
}

inline constexpr auto kWorkItemQueries =
    list("get_global_id", "get_local_id", "get_group_id", "get_global_size", "get_local_size",
         "get_enqueued_local_size", "get_num_groups", "get_global_offset", "get_work_dim", "$sub_group_size");
inline constexpr auto kAtomics =
    list("$atomic_load", "$atomic_store", "$atomic_exchange", "$atomic_compare_exchange", "$atomic_add", "$atomic_sub",
         "$atomic_and", "$atomic_or", "$atomic_xor", "$atomic_min", "$atomic_max", "$atomic_min", "$atomic_max");
inline constexpr std::string_view kWeakExchange = "$atomic_compare_exchange_weak";
inline constexpr auto kCollectives = list("$broadcast", "$shuffle", "$reduce", "$scan_inclusive", "$scan_exclusive");

// Words that stand as arguments.
inline constexpr auto kOrders = list("$RELAXED", "$ACQUIRE", "$RELEASE", "$ACQ_REL", "$SEQ_CST");
inline constexpr auto kScopes = list("$WORK_ITEM", "$SUB_GROUP", "$WORK_GROUP", "$DEVICE");
inline constexpr auto kCombinations = list("$ADD", "$MUL", "$MIN", "$MAX", "$AND", "$OR", "$XOR");
inline constexpr auto kRoundings = list("$TO_NEAREST", "$TO_ZERO", "$UP", "$DOWN");
inline constexpr auto kImageQueries = list("$WIDTH", "$HEIGHT", "$DEPTH", "$ROW_PITCH", "$SLICE_PITCH",
                                           "$CHANNEL_ORDER", "$CHANNEL_TYPE", "$SIZE_IS_KNOWN");

inline constexpr auto kPipeOperations =
    list("$RESERVE_READ", "$RESERVE_WRITE", "$READ", "$WRITE", "$PACKETS", "$CAPACITY");

// Who meets. The last is a sub-group of which some may legally stay away.
enum class Team : unsigned char { WorkGroup, SubGroup, ActiveSubGroup };
inline constexpr auto kTeams = list("$WORK_GROUP", "$SUB_GROUP", "$ACTIVE_SUB_GROUP");

inline constexpr std::string_view kTexel = "$texel";  // a pointer to this struct is an image

}  // namespace clverify::ir::primitives
