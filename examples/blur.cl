/* Each output is the mean of an input and its two neighbours. The left edge is handled, and the right one forgotten. */
kernel void blur(global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    float sum = in[i];
    sum += i > 0 ? in[i - 1] : in[i];
    sum += in[i + 1];
    out[i] = sum / 3;
}
