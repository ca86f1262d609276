<mujoco model="skins without UVs, whose textures are projected">
  <statistic extent="1.2" center="0 0.3 0.2"/>
  <visual>
    <global azimuth="100" elevation="-35"/>
    <quality shadowsize="1024"/>
  </visual>
  <asset>
    <texture name="squares" type="2d" builtin="checker" rgb1="0.9 0.8 0.3" rgb2="0.2 0.3 0.6" width="64" height="64"/>
    <material name="flat" texture="squares" texrepeat="4 6"/>
    <material name="flat_uniform" texture="squares" texrepeat="50 30" texuniform="true"/>
  </asset>
  <worldbody>
    <light pos="0.3 -1 2.5" dir="-0.1 0.4 -1"/>
    <geom type="plane" size="1.5 1.5 0.1" rgba="0.5 0.55 0.5 1"/>
    <body name="frame"/>
  </worldbody>
  <deformable>
    <skin material="flat" vertex="-0.7 0 0.1  -0.1 0 0.1  -0.1 0.6 0.5  -0.7 0.6 0.5" face="0 1 2  0 2 3">
      <bone body="frame" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2 3" vertweight="1 1 1 1"/>
    </skin>
    <skin material="flat_uniform" vertex="0.1 0 0.1  0.7 0 0.1  0.7 0.6 0.5  0.1 0.6 0.5" face="0 1 2  0 2 3">
      <bone body="frame" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2 3" vertweight="1 1 1 1"/>
    </skin>
  </deformable>
</mujoco>
