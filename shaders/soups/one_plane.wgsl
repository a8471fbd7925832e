// Under superposition each plane of a soup is run alone. The compiler drops the rule's work on the other two.

alias Word = u32;

fn to_word(planes: Planes) -> Word {
    return planes.r;
}
