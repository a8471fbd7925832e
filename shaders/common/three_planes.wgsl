// The part of a texel that the tuned kernels step: three colours, or a state under 8.

alias Planes = vec3<u32>;

fn from_texel(texel: vec4<u32>) -> Planes {
    return texel.rgb;
}

fn any_plane(planes: Planes) -> u32 {
    return planes.r | planes.g | planes.b;
}
