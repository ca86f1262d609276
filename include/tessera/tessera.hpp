// All that a program needs to load or build scenes, draw them, and save the pictures. Link Tessera::tessera.
#pragma once

#include <tessera/batch/batch.hpp>
#include <tessera/batch/frames.hpp>
#include <tessera/batch/sequence.hpp>
#include <tessera/batch/views.hpp>
#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/image/compare.hpp>
#include <tessera/io/asset_cache.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/io/data_file.hpp>
#include <tessera/io/frame_list.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/model_file.hpp>
#include <tessera/io/picture_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/io/write_file.hpp>
#include <tessera/render/annotations.hpp>
#include <tessera/render/pixel_picking.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/camera_controller.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/scene/ids.hpp>
#include <tessera/scene/lens_model.hpp>
#include <tessera/shaders/models/hair.hpp>
#include <tessera/shaders/models/pbr.hpp>
#include <tessera/shaders/models/toon.hpp>
#include <tessera/simd/cpu.hpp>

// A file added with tessera_add_shaders() can also give objects a shading model or a shader of its own.
#ifdef TESSERA_LANES
#include <tessera/pipeline/pipeline.hpp>
#include <tessera/render/object_shader.hpp>
#include <tessera/shaders/lighting.hpp>
#endif
