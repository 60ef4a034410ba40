# The IR needs nothing beyond support/.
