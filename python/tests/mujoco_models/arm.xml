<mujoco model="an arm with sites, a tendon and a skin">
  <statistic extent="1.6" center="0 0 0.4" meansize="0.08"/>
  <visual>
    <global azimuth="100" elevation="-20"/>
    <quality shadowsize="2048"/>
  </visual>
  <asset>
    <texture name="squares" type="2d" builtin="checker" rgb1="0.9 0.8 0.3" rgb2="0.2 0.3 0.6" width="32" height="32"/>
    <material name="flat" texture="squares"/>
  </asset>
  <worldbody>
    <light pos="0.3 -1 2.5" dir="-0.1 0.4 -1"/>
    <geom type="plane" size="1.5 1.5 0.1" rgba="0.5 0.55 0.5 1"/>
    <site name="anchor" pos="-0.7 0 0.9" type="box" size="0.04 0.04 0.04" rgba="0 1 0 1"/>
    <body name="upper" pos="-0.5 0 0.6">
      <joint axis="0 1 0"/>
      <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.04" rgba="0.8 0.4 0.2 1"/>
      <body name="lower" pos="0.3 0 0">
        <joint axis="0 1 0" stiffness="2"/>
        <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03" rgba="0.8 0.4 0.2 1"/>
        <site name="tip" pos="0.3 0 0.05" size="0.04" rgba="1 0 1 0.5"/>
      </body>
    </body>
    <body pos="-0.2 -0.4 0.099">
      <freejoint/>
      <geom type="box" size="0.1 0.1 0.1" rgba="0.3 0.5 0.9 1"/>
    </body>
  </worldbody>
  <deformable>
    <skin material="flat" vertex="-0.5 -0.1 0.3  0.1 -0.1 0.3  0.1 -0.1 0.55  -0.5 -0.1 0.55" texcoord="0 0  2 0  2 1  0 1" face="0 1 2  0 2 3">
      <bone body="upper" bindpos="-0.5 0 0.6" bindquat="1 0 0 0" vertid="0 3" vertweight="1 1"/>
      <bone body="lower" bindpos="-0.2 0 0.6" bindquat="1 0 0 0" vertid="1 2" vertweight="1 1"/>
    </skin>
  </deformable>
  <tendon>
    <spatial width="0.012" rgba="1 1 0 1">
      <site site="anchor"/>
      <site site="tip"/>
    </spatial>
  </tendon>
</mujoco>
