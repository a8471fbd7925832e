<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-rle">
    <comment>Life pattern, run-length encoded</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.rle" weight="55"/>
    <glob pattern="*.rle3"/>
  </mime-type>
  <mime-type type="application/x-life-macrocell">
    <comment>Life pattern, as macrocells</comment>
    <sub-class-of type="text/plain"/>
    <magic><match type="string" offset="0" value="[M2]"/></magic>
    <glob pattern="*.mc"/>
  </mime-type>
  <mime-type type="application/x-life-pattern">
    <comment>Life pattern</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <glob pattern="*.mcl"/>
  </mime-type>
</mime-info>
