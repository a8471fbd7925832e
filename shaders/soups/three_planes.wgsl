// Under majority the three planes of a soup are run together.

alias Word = Planes;

fn to_word(planes: Planes) -> Word {
    return planes;
}
