from fsgraph.classifier.answers import Answerer, Questions
from fsgraph.classifier.predictor import read_blocks


def test_answers_keep_their_ids_and_order_across_blocks_and_files(classifier, held_out, tmp_path):
    path = str(tmp_path / "queries.npz")
    held_out.save(path)
    blocks = list(read_blocks(classifier.model_, [path, path]))
    assert len(blocks) > 2

    answerer = Answerer(classifier.model_, Questions(top=100))
    answers = [answer for block in blocks for answer in answerer(block)]
    ids = [str(row + 1) for row in range(len(held_out))]
    labels = classifier.predict(held_out.features).tolist()
    assert [answer.id for answer in answers] == 2 * ids
    assert [answer.predictions[0].label for answer in answers] == 2 * labels
    assert len(answers[0].predictions) == 48
