// A camera stores a picture's rows as its sensor reads them, and notes in an EXIF tag how it was held.
// Textures ignore that tag, as glTF requires, but a photograph should look as it does in an image viewer.
#pragma once

#include <tessera/image/texture.hpp>

#include "io/file_piece.hpp"

namespace tessera::scene_format {

/// `stored` is the file's image. If that is a JPEG with an EXIF orientation, the result is turned upright.
TextureSource upright_photograph(TextureSource stored, const FilePiece& file);

}  // namespace tessera::scene_format
