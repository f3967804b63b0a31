import numpy as np
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.schema_py_generated import Model

from vidanimator.capture.detect.model_files import model_files
from vidanimator.capture.detect.pruning import without_output


def outputs(content):
    model = Interpreter(model_content=content)
    model.allocate_tensors()
    model.set_tensor(model.get_input_details()[0]["index"], np.random.default_rng(0).random((1, 256, 256, 3), "f4"))
    model.invoke()
    return [model.get_tensor(output["index"]) for output in model.get_output_details()]


def test_fewer_layers_give_the_other_outputs_bit_for_bit():
    whole = model_files(None)[1].read_bytes()
    pruned, expected = without_output(whole, 2), outputs(whole)
    assert expected.pop(2).shape == (1, 256, 256, 1)
    assert all(np.array_equal(ours, theirs) for ours, theirs in zip(outputs(pruned), expected, strict=True))
    before, after = (Model.GetRootAs(content).Subgraphs(0).OperatorsLength() for content in (whole, pruned))
    assert after < before
