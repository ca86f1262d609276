#include <tessera/shaders/shading_model.hpp>

namespace tessera {

Parameter::Parameter(const FieldInfo& field, const ParameterValue& its_value) : FieldInfo(field) {
    value = its_value;
}
Parameter::Parameter(const Parameter&) = default;
Parameter& Parameter::operator=(const Parameter&) = default;
Parameter::~Parameter() = default;

}  // namespace tessera
