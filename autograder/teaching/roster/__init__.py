"""The people of a class, their ids and their deadlines."""
