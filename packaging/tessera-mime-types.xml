<?xml version="1.0" encoding="UTF-8"?>
<!-- File managers choose a thumbnailer by type, and the shared database has none for PLY. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
    <magic priority="50">
      <match type="string" offset="0" value="ply\n"/>
      <match type="string" offset="0" value="ply\r"/>
    </magic>
  </mime-type>
</mime-info>
