<?xml version="1.0" encoding="UTF-8"?>
<!-- File managers choose a thumbnailer by type, and the shared database has none for these. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
    <magic priority="50">
      <match type="string" offset="0" value="ply\n"/>
      <match type="string" offset="0" value="ply\r"/>
    </magic>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX 3D model</comment>
    <glob pattern="*.fbx"/>
    <magic priority="50">
      <match type="string" offset="0" value="Kaydara FBX Binary"/>
    </magic>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA 3D model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <!-- Plain ZIP and gzip files are left out, since few of them hold a model. -->
  <mime-type type="model/x-compressed-model">
    <comment>Compressed 3D model</comment>
    <glob pattern="*.zae"/>
    <glob pattern="*.dae.gz"/>
    <glob pattern="*.fbx.gz"/>
    <glob pattern="*.glb.gz"/>
    <glob pattern="*.gltf.gz"/>
    <glob pattern="*.obj.gz"/>
    <glob pattern="*.off.gz"/>
    <glob pattern="*.ply.gz"/>
    <glob pattern="*.stl.gz"/>
  </mime-type>
</mime-info>
