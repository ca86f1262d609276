#include "view/rebaker.hpp"

#include <tessera/scene/baked_occlusion.hpp>

namespace tessera::view {

void Rebaker::advance() {
    worker_.deliver_replies();
    if (baking_ || !document_.scene.baked_ao || document_.baked_version == document_.content_version())
        return;
    baking_ = true;
    document_.baked_version = document_.content_version();
    worker_.submit([this, scene = document_.scene, version = document_.baked_version]() -> Worker::Reply {
        try {
            Scene baked = scene;
            bake_occlusion(baked);
            return [this, version, objects = std::move(baked.objects)] {
                baking_ = false;
                if (version != document_.content_version()) return;
                // Only the models, since materials and poses may have been edited meanwhile.
                for (std::size_t i = 0; i < objects.size(); ++i)
                    document_.scene.objects[i].model = objects[i].model;
                document_.changed(Edit::surfaces);
            };
        } catch (const std::exception& error) {
            return [this, cause = std::string(error.what())] {
                baking_ = false;
                notices_.add(Notice::Kind::error, cause);
            };
        }
    });
}

}  // namespace tessera::view
