flat in uint v_number;

out uint o_sample;

void main()
{
    o_sample = v_number;
}
