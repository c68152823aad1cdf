import numpy as np
import pytest

from classifiers.encoding import PARTS, encode, encoder_name, passage
from classifiers.resources import ResourceError
from tests.classifiers.phrases import SMALL_MODEL, marked, over, small_encoder

WIDTH = 384


def test_a_passage_is_seven_words_on_each_side_with_plain_spaces():
    [context] = marked("x y z so then the old dog quietly\nslept |in| beds a b c d e f g h").contexts
    text, spans = passage(context._replace(governor=(34, 39), complement=None))
    assert text == "so then the old dog quietly slept in beds a b c d e f"
    assert [text[start:end] for start, end in spans] == ["in", "in", "slept", "", "old dog quietly slept "]


def test_a_passage_stretches_to_a_governor_nearby():
    [context] = marked("x y z so then the old dog quietly slept |in| beds").contexts
    assert passage(context._replace(governor=(2, 3))).text.startswith("y z so")


def test_the_first_part_is_the_prepositions_mean_over_the_lower_layers():
    [vector] = over("wall", encoder=small_encoder()).vectors
    from transformers import AutoModel, AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(SMALL_MODEL)("It grew over the wall.", return_tensors="pt")
    states = AutoModel.from_pretrained(SMALL_MODEL)(**inputs, output_hidden_states=True).hidden_states
    # A quarter to two thirds of six layers are the second to fourth; "over" follows [CLS], "it" and "grew".
    expected = sum(states[layer][0, 3] for layer in (2, 3, 4)).detach().numpy() / 3
    assert vector[:WIDTH] == pytest.approx(expected, abs=0.01)


def test_a_vector_does_not_depend_on_what_is_encoded_with_it():
    contexts = marked("A very much longer sentence went |by| us slowly.", "Sit |by| me.").contexts
    together = encode(small_encoder(), [*contexts, None])
    assert (together.dtype, together.shape) == (np.float16, (3, len(PARTS) * WIDTH))
    assert together[1] == pytest.approx(encode(small_encoder(), contexts[1:])[0], abs=0.01)
    assert not together[2].any()


def test_progress_counts_up_to_the_number_of_contexts():
    counts = []
    encode(small_encoder(), over("wall").contexts * 300, counts.append)
    assert counts == sorted(set(counts))
    assert counts[-1] == 300


def test_no_contexts_give_no_rows():
    assert encode(small_encoder(), []).shape == (0, len(PARTS) * WIDTH)


def test_a_folder_without_an_encoder_is_refused_with_advice(tmp_path):
    with pytest.raises(ResourceError, match=r"PDEP_ENCODER|make neural"):
        encode(encoder_name(str(tmp_path)), [None])


def test_the_vectors_of_another_version_are_refused():
    with pytest.raises(ResourceError, match="Train the model again"):
        encode(f"{SMALL_MODEL}@window99-v0", [None])
