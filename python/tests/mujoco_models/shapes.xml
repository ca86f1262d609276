<mujoco model="every primitive and texture mapping, over a mirror">
  <statistic extent="2.5" center="0 0 0.2"/>
  <visual>
    <global azimuth="110" elevation="-22"/>
    <quality shadowsize="2048"/>
    <map fogstart="1" fogend="3"/>
    <rgba haze="0.6 0.3 0.3 1" fog="0.2 0.5 0.3 1"/>
  </visual>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.9 0.9 1" rgb2="0.1 0.2 0.4" mark="cross" markrgb="1 0 0" width="32" height="192"/>
    <texture name="squares" type="2d" builtin="checker" rgb1="0.9 0.8 0.3" rgb2="0.2 0.3 0.6" mark="edge" markrgb="1 1 1" width="64" height="64"/>
    <texture name="cube" type="cube" builtin="checker" rgb1="0.9 0.2 0.2" rgb2="0.2 0.8 0.3" mark="cross" markrgb="1 1 1" width="32" height="32"/>
    <material name="floor" texture="squares" texrepeat="1 2" texuniform="true" reflectance="0.4" rgba="0.6 0.6 0.6 1"/>
    <material name="flat" texture="squares" texrepeat="2 3"/>
    <material name="flat_uniform" texture="squares" texrepeat="8 8" texuniform="true"/>
    <material name="cube" texture="cube"/>
    <material name="cube_uniform" texture="cube" texuniform="true"/>
    <material name="glowing" emission="0.6" shininess="0.05" specular="1" rgba="0.2 0.7 0.9 1"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-0.4 0.3 -1" directional="true" diffuse="0.5 0.5 0.4" ambient="0.05 0.05 0.1"/>
    <light pos="-1.5 -1 2" dir="1 0.7 -1" cutoff="35" exponent="4" attenuation="0.5 0.2 0.05" diffuse="0.7 0.4 0.4"/>
    <geom type="plane" size="0 0 0.1" material="floor"/>
    <geom type="sphere" pos="-0.9 0 0.3" size="0.3" material="cube"/>
    <geom type="capsule" pos="-0.2 0.3 0.5" size="0.15 0.3" euler="20 30 0" material="cube_uniform"/>
    <geom type="ellipsoid" pos="0.4 0.5 0.3" size="0.3 0.15 0.25" material="flat"/>
    <geom type="cylinder" pos="1 0 0.2" size="0.25 0.3" euler="30 0 0" material="flat_uniform"/>
    <geom type="box" pos="0 -0.6 0.17" size="0.3 0.2 0.15" euler="0 0 20" material="cube"/>
    <geom type="box" pos="0.7 -0.8 0.3" size="0.1 0.1 0.1" euler="10 40 0" material="glowing"/>
    <geom type="box" pos="-0.4 -1 0.3" size="0.3 0.02 0.3" rgba="1 0 0 0.3"/>
    <geom type="sphere" pos="-0.3 -1.3 0.4" size="0.2" rgba="0 0.4 1 0.5"/>
    <camera name="close" pos="0.3 -1.1 0.33" xyaxes="1 0.3 0 0 0.2 1" fovy="80"/>
    <camera name="calibrated" pos="0 -3 1.5" xyaxes="1 0 0 0 0.5 1" resolution="160 120" sensorsize="0.004 0.003" focalpixel="170 140" principalpixel="15 -10"/>
    <camera name="parallel" pos="0 -3 2" xyaxes="1 0 0 0 0.6 1" projection="orthographic" fovy="2.5"/>
    <camera name="below" pos="0 -3 -1.2" xyaxes="1 0 0 0 -0.4 1"/>
  </worldbody>
</mujoco>
