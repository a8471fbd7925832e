// A whole texel, for the passes that serve every layout.

alias Planes = vec4<u32>;

fn from_texel(texel: vec4<u32>) -> Planes {
    return texel;
}

fn any_plane(planes: Planes) -> u32 {
    return planes.r | planes.g | planes.b | planes.a;
}
