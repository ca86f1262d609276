<mujoco model="a cloth and a rope">
  <statistic extent="1" center="0.4 0 0.3" meansize="0.08"/>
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
    <flexcomp name="cloth" type="grid" count="5 5 1" spacing="0.1 0.1 0.1" pos="0.5 0 0.5" euler="50 0 0" dim="2" radius="0.01" material="flat">
      <pin id="4 24"/>
      <edge equality="true"/>
    </flexcomp>
    <flexcomp name="rope" type="grid" count="6 1 1" spacing="0.1 0.1 0.1" pos="0.4 -0.5 0.3" dim="1" radius="0.02" rgba="0.9 0.2 0.2 1">
      <pin id="0"/>
      <edge equality="true"/>
    </flexcomp>
  </worldbody>
</mujoco>
