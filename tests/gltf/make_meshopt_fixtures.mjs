// Makes two of the files in tests/fuzz/seeds/gltf, with npm's meshoptimizer as the independent implementation.
// In each, the second mesh holds what that makes of the first.
//
// Usage: node make_meshopt_fixtures.mjs FOLDER     (the one where `npm install meshoptimizer` put the package)
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const { MeshoptDecoder, MeshoptEncoder, MeshoptTangents } = await import(pathToFileURL(resolve(process.argv[2], 'index.js')));
await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready, MeshoptTangents.ready]);

const componentTypes = { Uint8Array: 5121, Uint16Array: 5123, Float32Array: 5126 };
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

class Glb {
  json = { asset: { version: '2.0' }, accessors: [], bufferViews: [] };
  binary = Buffer.alloc(0);

  store(array) {
    const range = { buffer: 0, byteOffset: this.binary.length, byteLength: array.byteLength };
    this.binary = padded(Buffer.concat([this.binary, bytesOf(array)]), 0);
    return range;
  }
  accessor(array, width, view = this.store(array)) {
    return this.json.accessors.push({
      bufferView: this.json.bufferViews.push(view) - 1, componentType: componentTypes[array.constructor.name],
      normalized: width > 1 && !(array instanceof Float32Array), count: array.length / width, type: width > 1 ? `VEC${width}` : 'SCALAR',
    }) - 1;
  }
  save(name, primitives, more, otherBuffers = []) {
    const json = { ...this.json, ...more, buffers: [{ byteLength: this.binary.length }, ...otherBuffers],
                   meshes: primitives.map((primitive) => ({ primitives: [primitive] })), nodes: primitives.map((_, mesh) => ({ mesh })) };
    const chunk = (type, bytes) => Buffer.concat([bytesOf(Uint32Array.of(bytes.length)), Buffer.from(type), bytes]);
    const chunks = Buffer.concat([chunk('JSON', padded(Buffer.from(JSON.stringify(json)), 32)), chunk('BIN\0', this.binary)]);
    writeFileSync(new URL(`../fuzz/seeds/gltf/${name}`, import.meta.url),
                  Buffer.concat([Buffer.from('glTF'), bytesOf(Uint32Array.of(2, 12 + chunks.length)), chunks]));
  }
}

// Two pairs of point clouds, of more than one block, whose values suit each of the three ways to take deltas.
function compressedPoints() {
  const glb = new Glb();
  const fill = (Type, count, value) => Type.from(Array.from({ length: count }, (_, i) => value(i)).flat());
  const pair = (count, Color, colorBits) => {
    const colors = fill(Float32Array, count, (i) => [i / count, random(), (i % 40) / 40, 1 - i / count]);
    const sources = {
      POSITION: [fill(Float32Array, count, (i) => [i >> 5, Math.fround(random() - 0.5), (1 + (Math.floor(random() * 256) * 8) / 2 ** 23)]), 3, 'NONE'],
      TEXCOORD_0: [fill(Uint16Array, count, (i) => [i * 131 + (i % 3), 32768 + Math.floor(random() * 9) - 4]), 2, 'NONE'],
      COLOR_0: [new Color(MeshoptEncoder.encodeFilterColor(colors, count, 4 * Color.BYTES_PER_ELEMENT, colorBits).buffer), 4, 'COLOR'],
    };
    const [compressed, plain] = [{}, {}];
    for (const [name, [array, width, filter]] of Object.entries(sources)) {
      const byteStride = array.byteLength / count;
      const stream = MeshoptEncoder.encodeVertexBufferLevel(bytesOf(array), count, byteStride, 3, 1);
      console.log(name, 'has the channel modes', stream.slice(-byteStride / 4));
      MeshoptDecoder.decodeGltfBuffer(new Uint8Array(array.buffer), count, byteStride, stream, 'ATTRIBUTES', filter);
      const extensions = { KHR_meshopt_compression: { ...glb.store(stream), byteStride, count, mode: 'ATTRIBUTES', filter } };
      compressed[name] = glb.accessor(array, width, { buffer: 1, byteLength: array.byteLength, extensions });
      plain[name] = glb.accessor(array, width);
    }
    return [{ mode: 0, attributes: compressed }, { mode: 0, attributes: plain }];
  };
  const used = ['KHR_meshopt_compression'];
  glb.save('meshopt-1.glb', [...pair(277, Uint8Array, 6), ...pair(21, Uint16Array, 12)], { extensionsUsed: used, extensionsRequired: used },
           [{ byteLength: 4096, extensions: { KHR_meshopt_compression: { fallback: true } } }]);
}

// A bumpy, uneven grid whose texture is mirrored both ways. The second mesh has a vertex for each corner.
function tangents() {
  const side = 7;
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (let y = 0; y < side; ++y) {
    for (let x = 0; x < side; ++x) {
      const normal = [random() - 0.5, random() - 0.5, 1];
      positions.push(x + random() / 2, y + random() / 2, random() / 2);
      normals.push(...normal.map((value) => value / Math.hypot(...normal)));
      uvs.push(Math.abs(x - 3) / 4 + random() / 16, Math.abs(y - 2) / 4 + random() / 16);
      const at = y * side + x;
      if (x > 0 && y > 0) indices.push(at - side - 1, at - side, at, at - side - 1, at, at - 1);
    }
  }
  const upwardUvs = Float32Array.from(uvs, (value, i) => (i % 2 ? -value : value));
  const expected = MeshoptTangents.generateTangents(Uint32Array.from(indices), Float32Array.from(positions), 3,
                                                    Float32Array.from(normals), 3, upwardUvs, 2, ['Compatible']);
  const glb = new Glb();
  const floats = (values, width) => glb.accessor(Float32Array.from(values), width);
  const byCorner = (values) => floats(indices.flatMap((index) => values.slice(3 * index, 3 * index + 3)), 3);
  glb.save('tangents.glb', [
    { material: 0, indices: glb.accessor(Uint8Array.from(indices), 1),
      attributes: { POSITION: floats(positions, 3), NORMAL: floats(normals, 3), TEXCOORD_0: floats(uvs, 2) } },
    { attributes: { POSITION: byCorner(positions), NORMAL: byCorner(normals), TANGENT: floats(expected, 4) } },
  ], { materials: [{ extensions: { KHR_materials_anisotropy: { anisotropyStrength: 1 } } }] });
}

compressedPoints();
tangents();
