<mujoco model="a height field, meshes and four lights with shadows, on a table that reflects">
  <statistic extent="2.2" center="0 0 0"/>
  <visual>
    <global azimuth="70" elevation="-30"/>
    <quality shadowsize="2048"/>
    <headlight diffuse="0.2 0.2 0.2"/>
  </visual>
  <asset>
    <texture name="squares" type="2d" builtin="checker" rgb1="0.9 0.8 0.3" rgb2="0.2 0.3 0.6" width="48" height="48" colorspace="sRGB"/>
    <texture name="cube" type="cube" builtin="checker" rgb1="0.9 0.2 0.2" rgb2="0.2 0.8 0.3" width="32" height="32"/>
    <material name="flat" texture="squares" texrepeat="3 2"/>
    <material name="cube" texture="cube"/>
    <material name="polished" reflectance="0.5" rgba="0.3 0.3 0.35 1"/>
    <hfield name="hills" nrow="4" ncol="5" size="0.5 0.4 0.3 0.1" elevation="0 1 2 1 0  1 3 5 2 1  0 2 1 4 2  1 0 0 1 3"/>
    <mesh name="pyramid" vertex="-1 -1 0  1 -1 0  1 1 0  -1 1 0  0 0 2" scale="0.2 0.2 0.2"
          texcoord="0 0  2 0  2 2  0 2  1 1" face="0 1 4  1 2 4  2 3 4  3 0 4  0 2 1  0 3 2"/>
    <mesh name="dented" vertex="-1 -1 0  1 -1 0  1 1 0  -1 1 0  0 0 2  0 0 1" scale="0.2 0.25 0.2" inertia="shell"
          face="0 1 4  1 2 4  2 3 4  3 0 4  1 0 5  2 1 5  3 2 5  0 3 5"/>
  </asset>
  <worldbody>
    <light pos="1.5 0 2" dir="-1.5 0 -2" diffuse="0.5 0.1 0.1"/>
    <light pos="-1.5 0 2" dir="1.5 0 -2" diffuse="0.1 0.5 0.1"/>
    <light pos="0 1.5 2" dir="0 -1.5 -2" diffuse="0.1 0.1 0.5"/>
    <light pos="0 -1 2" dir="0 1 -2" diffuse="0.4 0.4 0.4" cutoff="20" exponent="0"/>
    <geom type="plane" pos="0 0 -0.6" size="2 1.7 0.05" material="flat"/>
    <geom type="box" pos="0 0 -0.1" size="1.1 0.9 0.1" material="polished"/>
    <geom type="hfield" hfield="hills" pos="0.4 0.3 0.1" material="flat"/>
    <geom type="mesh" mesh="pyramid" pos="-0.6 0.3 0.05" material="flat"/>
    <geom type="mesh" mesh="dented" pos="-0.4 -0.4 0.3" euler="-100 0 0" material="cube"/>
    <geom type="mesh" mesh="dented" pos="0.4 -0.5 0.05" material="flat"/>
    <geom type="plane" pos="-0.8 -0.2 0.8" size="0.2 0.2 0.1" rgba="1 1 1 1"/>
  </worldbody>
</mujoco>
