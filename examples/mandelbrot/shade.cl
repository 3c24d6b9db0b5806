// Gives each pixel a grey that grows with the steps its orbit takes to escape, or black if it never does.
// A work-item takes one pixel, with columns along axis 0.
__kernel void shade(__global uchar *picture, float2 corner, float spacing, int limit) {
  size_t column = get_global_id(0), row = get_global_id(1);
  float2 c = corner + spacing * (float2)((float)column, (float)row), z = 0;
  int steps = 0;
  for (; steps < limit && dot(z, z) <= 4; steps++) z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  picture[row * get_global_size(0) + column] = steps == limit ? 0 : 255 * sqrt((float)steps / limit);
}
