#include <algorithm>

#include <tessera/batch/warnings.hpp>
#include <tessera/io/output_kind.hpp>
#include <tessera/scene/framing.hpp>

namespace tessera {

std::vector<std::string> settings_without_effect(const Scene& scene, const Stage& stage) {
    std::vector<Light> lights;
    resolve_lights(scene, stage, lights);
    const std::optional<Environment> environment = resolve_environment(scene, stage);
    const bool shows_sky = environment && environment->sky.value_or(false);
    const bool asks_for_sky = scene.environment && scene.environment->sky.value_or(false);
    // A scene with no settings gets an environment exactly if some material takes light from one.
    const bool takes_environment = resolve_environment(Scene{.quality = scene.quality}, stage).has_value();
    const bool is_photo = scene.quality == Quality::photo;
    const bool has_shadow =
        std::ranges::any_of(lights, [](const Light& light) { return light.shadow.has_value(); });
    const bool has_indirect_light = resolve_ambient(scene, stage) != glm::vec3(0) ||
                                    (takes_environment && (environment || !scene.probes.empty())) ||
                                    std::ranges::count(lights, LightType::hemisphere, &Light::type) > 0;
    const bool has_animation =
        std::ranges::any_of(scene.objects, [](const Object& object) { return !object.model->clips.empty(); });

    std::vector<std::string> warnings;
    const auto warn_if = [&](bool is_idle, const char* warning) {
        if (is_idle) warnings.emplace_back(warning);
    };
    warn_if(scene.ground && !is_photo && !has_shadow && scene.ground->reflection == 0 &&
                scene.ground->contact == 0,
            "the ground has no effect, since its contact is 0 and no light casts a shadow");
    warn_if(scene.camera && scene.camera->position && scene.camera->margin,
            "the margin has no effect, since the camera has a position");
    // A sky that was asked for is reason enough for an environment.
    warn_if(scene.environment && environment && !takes_environment && !asks_for_sky,
            "the environment lights nothing, since no material takes light from it; "
            "use --shading pbr, or --sky if it is only a backdrop");
    warn_if(asks_for_sky && !environment, "the sky has no effect, since the environment is off");
    warn_if(shows_sky && !scene.background_image && scene.background != Scene().background,
            "the background has no effect, since the sky covers it; use --no-sky");
    warn_if(scene.background_image && asks_for_sky && shows_sky,
            "the background image has no effect, since the sky covers it; use --no-sky");
    warn_if(!scene.probes.empty() && !takes_environment,
            "the probes have no effect, since no material reflects its surroundings");
    warn_if((scene.ssao || scene.baked_ao) && !is_photo && !has_indirect_light,
            "ambient occlusion has no effect, since there is no ambient light to darken");
    warn_if(scene.time.value_or(0) != 0 && !has_animation,
            "the time has no effect, since no model is animated");
    return warnings;
}

std::vector<std::string> settings_without_effect(const Batch& batch) {
    const auto depth = batch.images.find(Output::depth);
    const bool has_depth_png = depth != batch.images.end() && format_extension(depth->second) == ".png";
    std::vector<std::string> warnings;
    if (batch.depth_scale != Batch().depth_scale && !has_depth_png)
        warnings.emplace_back("--depth-scale has no effect, since no depth is written as a PNG");
    const auto color = batch.images.find(Output::color);
    const std::string format = color != batch.images.end() ? format_extension(color->second) : "";
    if (batch.image_quality != default_image_quality && format != ".jpg" && format != ".jpeg" &&
        format != ".webp")
        warnings.emplace_back("--image-quality has no effect, since the picture is not a JPEG or WebP file");
    if (batch.frames_per_second &&
        ((format != ".gif" && format != ".webp") || batch.sequence.frame_count() == 1))
        warnings.emplace_back(
            "--fps has no effect, since it neither divides a --time-range nor plays an animated file");
    const DataSet& data_set = batch.data_set;
    if (data_set.mm_per_unit != DataSet().mm_per_unit && data_set.bop.empty() && data_set.bop_models.empty())
        warnings.emplace_back("--mm-per-unit has no effect without --bop or --bop-models");
    if (data_set.bop_depth_scale != DataSet().bop_depth_scale && data_set.bop.empty())
        warnings.emplace_back("--bop-depth-scale has no effect without --bop");
    if (batch.normal_axes && !batch.images.contains(Output::normals))
        warnings.emplace_back("--normal-space has no effect without --normals");
    return warnings;
}

}  // namespace tessera
