#include "ir/type.h"

#include <gtest/gtest.h>

namespace clverify::ir {
namespace {

TEST(Types, AreInternedAndLaidOutAsInOpenCl) {
  Types types;
  const Type* float3 = types.vector(types.floating(32), 3);
  EXPECT_EQ(float3, types.vector(types.floating(32), 3));
  EXPECT_NE(types.integer(32, true), types.integer(32, false));
  EXPECT_NE(types.array(float3, 0), types.array(float3, std::nullopt));
  EXPECT_EQ(float3->size, 16U);
  EXPECT_EQ(types.array(float3, 5)->size, 80U);
  EXPECT_EQ(types.array(float3, 5)->alignment, 16U);
  EXPECT_EQ(types.array(float3, uint64_t{1} << 60U)->size, UINT64_MAX);
}

TEST(Types, AreSpelledAsInOpenCl) {
  Types types;
  const Type* float4 = types.vector(types.floating(32), 4);
  const Type* row = types.array(types.integer(8, false), 3);
  EXPECT_EQ(to_string(*types.pointer(float4, {.space = Space::Global, .is_const = true})), "global const float4 *");
  EXPECT_EQ(to_string(*types.array(row, 2)), "uchar[2][3]");
  EXPECT_EQ(to_string(*types.pointer(row, {.space = Space::Local})), "local uchar (*)[3]");
  EXPECT_EQ(to_string(*types.image("image2d_t", ImageAccess::WriteOnly)), "write_only image2d_t");
}

TEST(Types, NameTheirParts) {
  Types types;
  Type* particle = types.fresh(TypeKind::Struct);
  particle->fields = {{"id", types.integer(32, true), 0}, {"at", types.vector(types.floating(32), 4), 16}};
  particle->size = 32;
  const Type* grid = types.array(types.array(particle, 3), 2);
  EXPECT_EQ(path_to(*grid, 96 + 64 + 24, 4), "[1][2].at.z");
  EXPECT_EQ(path_to(*grid, 16, 16), "[0][0].at");
  EXPECT_EQ(path_to(*grid, 32, 32), "[0][1]");
  EXPECT_EQ(path_to(*grid, 4, 1), "[0][0]");
  EXPECT_EQ(path_to(*grid, 192, 4), "[2][0].id");
  EXPECT_EQ(path_to(*grid, -32, 4), "[-1][2].id");
  EXPECT_EQ(path_to(*grid, 0, 192), "");
}

TEST(Types, FormatTheirValues) {
  Types types;
  EXPECT_EQ(format_value(*types.integer(8, true), 0xFF), "-1");
  EXPECT_EQ(format_value(*types.integer(8, false), 0xFF), "255");
  EXPECT_EQ(format_value(*types.floating(32), 0x3DCCCCCD), "0.1");
  EXPECT_EQ(format_value(*types.floating(16), 0x4000), "2.0");
  EXPECT_EQ(format_value(*types.floating(32), 0xFF800000), "-INFINITY");
}

}  // namespace
}  // namespace clverify::ir
